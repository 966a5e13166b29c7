/** The `appId` in electron-builder.yml. */
export const APP_ID = 'app.tender.desktop'

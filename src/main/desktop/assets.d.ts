/** The build turns a picture into a data URL. */
declare module '*.png?inline' {
  const url: string
  export default url
}

import { expect, test } from 'vitest'
import { forOwnExecutable, userEnvironmentOf } from '../../src/main/hosts/own-environment.ts'

const MOUNT = '/tmp/.mount_Tender1'

/** What the AppImage's runtime and electron-builder's AppRun make of an environment. */
function inAppImage(env) {
  const before = (own, name) => [own, env[name]].filter(Boolean).join(':')
  return {
    ...env,
    ...{ APPDIR: MOUNT, APPIMAGE: '/opt/t.AppImage', ARGV0: './t.AppImage', OWD: '/opt' },
    PATH: before(`${MOUNT}:${MOUNT}/usr/sbin`, 'PATH'),
    XDG_DATA_DIRS: `${before(`${MOUNT}/usr/share/`, 'XDG_DATA_DIRS')}:/usr/share/gnome:/usr/local/share/:/usr/share/`,
    LD_LIBRARY_PATH: before(`${MOUNT}/usr/lib`, 'LD_LIBRARY_PATH'),
    GSETTINGS_SCHEMA_DIR: before(`${MOUNT}/usr/share/glib-2.0/schemas`, 'GSETTINGS_SCHEMA_DIR'),
  }
}

test.each([
  { PATH: '/usr/bin' },
  { PATH: `${MOUNT}2/bin:/usr/bin`, LD_LIBRARY_PATH: '/opt/cuda', XDG_DATA_DIRS: '/usr/share/:/snap' },
])("nothing of Tender's AppImage is left in %j", (env) => {
  expect(userEnvironmentOf(inAppImage(env), `${MOUNT}/tender-desktop`)).toEqual(env)
})

test("another program's APPDIR is the user's business", () => {
  const env = inAppImage({ PATH: '/usr/bin' })
  expect(userEnvironmentOf(env, '/opt/Tender/tender-desktop')).toEqual(env)
})

test("the user's variables for Node come through an Electron that deletes them", () => {
  const users = { PATH: '/usr/bin', NODE_OPTIONS: '--use-openssl-ca', NODE_EXTRA_CA_CERTS: '/ca.pem' }
  const { NODE_EXTRA_CA_CERTS: _, ...given } = forOwnExecutable(users)
  expect(given).not.toHaveProperty('NODE_OPTIONS')
  expect(userEnvironmentOf({ ...given, ELECTRON_RUN_AS_NODE: '1', MallocNanoZone: '0' }, '/Tender')).toEqual(users)
})

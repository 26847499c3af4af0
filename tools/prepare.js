// npm runs `prepare` when it packs, links or installs this package, and those need a build. It also runs it after
// installing this checkout's own dependencies, where a build would only be repeated by `npm start` or `npm test`.
// Plain JavaScript, because nothing may be installed yet.
import { execSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

const { npm_command: command, npm_config_global: global, npm_config_local_prefix: project = '.' } = process.env;
const isOwnInstall = /^(ci|install)/.test(command) && global !== 'true' && realpathSync(project) === process.cwd();

if (!isOwnInstall) {
  // Neither `--global` nor `--dry-run` is meant for the tools that the build needs.
  const env = { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false' };
  // `npm pack` prints its result on standard output, so the build must not.
  execSync('node tools/install-missing.js && npm run build', { env, stdio: ['ignore', 2, 2] });
}

import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session, type Session } from 'electron';
import { resolvePackagePath } from '../worker/package.ts';
import { getContainedPath } from '../worker/project/portable.ts';

export const RENDERER_URL = 'app://metamer/';

// The component library injects inline styles at run time.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Must run before the app is ready. */
export function applySecurityPolicy(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Host resolution always fails, so Chromium's own services cannot reach the network either.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/**
 * Denies all permissions and downloads, and cancels every request whose URL does not start with
 * `allowedUrlPrefix` or `data:`.
 */
export function restrictSession(targetSession: Session, allowedUrlPrefix: string): void {
  // The spellchecker would download dictionaries.
  targetSession.setSpellCheckerEnabled(false);
  targetSession.setSpellCheckerLanguages([]);
  targetSession.setPermissionRequestHandler((_, __, respond) => respond(false));
  targetSession.setPermissionCheckHandler(() => false);
  targetSession.on('will-download', (event) => event.preventDefault());
  targetSession.webRequest.onBeforeRequest(({ url }, respond) =>
    respond({ cancel: !url.startsWith(allowedUrlPrefix) && !url.startsWith('data:') }),
  );
}

export function serveRenderer(): void {
  const root = resolvePackagePath('dist/renderer');
  restrictSession(session.defaultSession, RENDERER_URL);
  protocol.handle('app', async ({ url }) => {
    const { pathname } = new URL(url);
    const file = join(root, pathname === '/' ? 'index.html' : decodeURIComponent(pathname));
    const type = getContainedPath(root, file) && CONTENT_TYPES[extname(file)];
    if (!type) return new Response(null, { status: 404 });
    const headers = { 'Content-Type': type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
    return new Response(await readFile(file), { headers });
  });
}

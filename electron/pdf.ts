import { BrowserWindow, session, type PrintToPDFOptions } from 'electron';
import { restrictSession } from './security.ts';

const PRINT_URL = 'app://print/';

const FOOTER = `<div style="width: 100%; text-align: center; font: 8px sans-serif; color: #5b6675">
  <span class="pageNumber"></span> / <span class="totalPages"></span></div>`;

export const REPORT_PRINT_OPTIONS = {
  displayHeaderFooter: true,
  headerTemplate: '<span></span>',
  footerTemplate: FOOTER,
};

/**
 * Prints self-contained HTML in a window with JavaScript disabled and all other requests blocked. Its `@page`
 * rule sets the paper size.
 */
export async function printPdf(
  html: string | Uint8Array<ArrayBuffer>,
  options: PrintToPDFOptions = {},
): Promise<Buffer> {
  const printSession = session.fromPartition(`print-${crypto.randomUUID()}`);
  restrictSession(printSession, PRINT_URL);
  const headers = { 'Content-Type': 'text/html; charset=utf-8' };
  printSession.protocol.handle('app', () => new Response(html, { headers }));
  const window = new BrowserWindow({
    show: false,
    webPreferences: { session: printSession, sandbox: true, javascript: false, spellcheck: false },
  });
  try {
    await window.loadURL(PRINT_URL);
    return await window.webContents.printToPDF({
      printBackground: true,
      preferCSSPageSize: true,
      ...options,
    });
  } finally {
    window.destroy();
    printSession.protocol.unhandle('app');
  }
}

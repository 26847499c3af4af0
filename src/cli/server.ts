import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import sirv from 'sirv';
import { HOST } from './address.ts';
import type { ServedFile } from './served-file.ts';

/** Serves the built page, and `file` at `/opened-file`. Rejects if the port cannot be had. */
export async function startServer(pageFolder: string, port: number, file?: ServedFile): Promise<Server> {
  const servePage = sirv(pageFolder, { etag: true, maxAge: 0 });
  const server = createServer((request, response) => {
    // A worker takes its policy from its own response, and not from the page's.
    response.setHeader('content-security-policy', "script-src 'self'; connect-src 'self'");
    response.setHeader('x-content-type-options', 'nosniff');
    if (!isAddressedToLoopback(request)) {
      response.writeHead(403).end('This server answers only as 127.0.0.1 or localhost.');
    } else if (!file?.answer(request.url, response)) {
      servePage(request, response);
    }
  });
  await once(server.listen(port, HOST), 'listening');
  return server;
}

/** Another site could otherwise point its own name at loopback and read the file. */
function isAddressedToLoopback({ headers }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');
}

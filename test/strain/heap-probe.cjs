// Loaded into the server. On a signal, it collects garbage and tells the editor how much of the heap is left in use.
process.on('SIGUSR2', () => {
  globalThis.gc();
  const body = JSON.stringify({ jsonrpc: '2.0', method: 'heap', params: { used: process.memoryUsage().heapUsed } });
  process.stdout.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
});

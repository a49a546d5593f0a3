/** LangChain uploads every run if it inherits one of these from some other project's shell. */
export function stopTracing(): void {
  for (const name of Object.keys(process.env)) {
    if (/^LANG(SMITH|CHAIN)_TRACING/i.test(name)) delete process.env[name];
  }
}

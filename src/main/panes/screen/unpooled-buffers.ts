// xterm's Unicode addon reads its table from the start of the memory that a Buffer lies in. Node puts small Buffers
// into a shared pool, and the addon would then give wrong widths. This must be imported before it.
Buffer.poolSize = 0

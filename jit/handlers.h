/* As PoCL starts, it and the LLVM inside it take over a dozen of the process's signals. NVRTC takes
 * three for each compile, and gives them back without their flags and masks. Weft needs none. */
#ifndef WEFT_JIT_HANDLERS_H
#define WEFT_JIT_HANDLERS_H

/* Calls may overlap between threads: the first saves, and the last restores. */
void handlers_save(void);

/* Undoes a driver's changes alone: another thread may have set a handler in the meantime. */
void handlers_restore(void);

#endif

/* The library that NVRTC opens as it compiles. Only its name matters. */
const int nvrtc_builtins = 1;

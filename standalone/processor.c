/* Names the fastest of the download's libraries that this processor can run.
   The compiler's own check asks the processor, and also whether the system saves AVX registers. */
const char *best_code(void) {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("x86-64-v3"))
        return "baseline";
    /* The families of SLOW_AT_PEXT in core/jit/target.py. */
    if (__builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h"))
        return "avx2";
    /* The processors of SLOWED_BY_AVX512, in the same file, are those without VBMI2. */
    if (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vbmi2"))
        return "avx512";
    return "avx2-pext";
}

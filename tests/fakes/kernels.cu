// Only the cubin is used, for its symbols. fake_kernels.cpp says what each kernel does.
using Word = unsigned long long;

__device__ Word tally;

extern "C" __global__ void mix(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void other(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void busy(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void wait_for(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void release(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void follow(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void count(Word* to, const Word* /*from*/, Word /*amount*/) { *to = ++tally; }
extern "C" __global__ void backwards(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void masked(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void indexed(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void claim(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void visit(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void ncclDevKernel_fake(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void duplicate(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void idle(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void racing(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void stray(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void stuck_in_replay(Word* to, const Word* from, Word /*amount*/) { *to = *from; }
extern "C" __global__ void narrow(Word* to, const Word* from) { *to = *from; }

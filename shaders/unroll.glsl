// Not loops: V3D's compiler puts an array in memory if a loop indexes it, even one it then unrolls.
// `index` is a constant expression, from 0. The statement can have commas only inside parentheses.
#define STEP_AT(index, value, statement) { const int index = value; statement; }
#define STEPS_2(index, first, statement) STEP_AT(index, first, statement) STEP_AT(index, first + 1, statement)
#define STEPS_4(index, first, statement) STEPS_2(index, first, statement) STEPS_2(index, first + 2, statement)
#define STEPS_8(index, first, statement) STEPS_4(index, first, statement) STEPS_4(index, first + 4, statement)
#define STEPS_16(index, first, statement) STEPS_8(index, first, statement) STEPS_8(index, first + 8, statement)

#define EACH_OF_1(index, statement) STEP_AT(index, 0, statement)
#define EACH_OF_2(index, statement) STEPS_2(index, 0, statement)
#define EACH_OF_4(index, statement) STEPS_4(index, 0, statement)
#define EACH_OF_8(index, statement) STEPS_8(index, 0, statement)
#define EACH_OF_16(index, statement) STEPS_16(index, 0, statement)
#define EACH_OF_32(index, statement) STEPS_16(index, 0, statement) STEPS_16(index, 16, statement)

// The same index, given any `count` under 2^31, though no compiler can tell. Otherwise V3D's keeps
// every address of an unrolled step in a register, until a later step uses it again.
uint afresh(uint index, uint count) { return index + (count >> 31); }

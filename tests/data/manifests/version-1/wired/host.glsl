#define WEIGHT 10

#include "twice.h"

#include "level0/add.h"

const aclTensor* l0op::Twice(const aclTensor* x, aclOpExecutor* executor) { return Add(x, x, executor); }

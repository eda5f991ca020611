#pragma once

#include "aclnnop/aclnn_softsign_backward.h"

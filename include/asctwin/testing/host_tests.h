// What nearly all tests of host code include. The toolchain precompiles it.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <iostream>

#include "asctwin/graph/graph.h"
#include "asctwin/host/context_builders.h"
#include "asctwin/host/log.h"
#include "asctwin/host/space_registry.h"

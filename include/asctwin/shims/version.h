// The release of the toolkit that asctwin answers as. Code for 9.1 and later uses the Tensor API, which asctwin lacks.
#pragma once

#ifndef ASC_DEVKIT_MAJOR
#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 0
#define ASC_DEVKIT_PATCH 0
#define ASC_DEVKIT_VERSION_NUM 90000000
#endif
#define RUNTIME_VERSION_NUM ASC_DEVKIT_VERSION_NUM
#define METADEF_VERSION_NUM ASC_DEVKIT_VERSION_NUM
#define OPBASE_VERSION_NUM ASC_DEVKIT_VERSION_NUM

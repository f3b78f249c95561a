/* The eSDK has both spellings. */
#include "e_lib.h"

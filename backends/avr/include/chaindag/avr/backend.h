// The back end for the ATmega cores with up to 128 KB of flash.

#ifndef CHAINDAG_AVR_BACKEND_H_
#define CHAINDAG_AVR_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace chaindag::avr {

BackendEntry Entry();

}  // namespace chaindag::avr

#endif  // CHAINDAG_AVR_BACKEND_H_

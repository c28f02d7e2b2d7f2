// The heap of a process that compiles one module and ends.

#ifndef CHAINDAG_DRIVER_HEAP_H_
#define CHAINDAG_DRIVER_HEAP_H_

namespace chaindag::driver {

// Asks that it be kept in one piece and on huge pages. Otherwise a small module spends a fifth of
// its time in the kernel, which hands out memory 4 KB at a time.
void PreferHugePages();

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_HEAP_H_

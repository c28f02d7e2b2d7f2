; Where scheduling after allocation goes, and what it sees of memory.

; DEFINE: %{stages} = %chaindag %s -o %t --print-pipeline
; DEFINE: %{check} = 2>&1 | grep -v '^ ' | paste -s -d ' ' | FileCheck %s --match-full-lines --check-prefix
; RUN: %{stages} %{check}=OFF
; RUN: %{stages} --post-ra-sched=standard %{check}=STANDARD
; RUN: %{stages} --post-ra-sched=late %{check}=LATE
; OFF: build isel sched slots regalloc layout frame place emit
; STANDARD: build isel sched slots regalloc layout frame post-ra-sched place emit
; LATE: build isel sched slots regalloc layout frame place post-ra-sched emit

; The flag overrides the target's choice, and never adds a second run.
; DEFINE: %{m7} = %chaindag -o %t --print-pipeline -mtriple=thumbv7em-none-eabi -mcpu=cortex-m7
; RUN: echo | %{m7} %{check}=M7
; RUN: echo | %{m7} --post-ra-sched=late %{check}=M7-LATE
; RUN: echo | %{m7} --post-ra-sched=off %{check}=M7-OFF
; RUN: echo | %{m7} -O0 %{check}=M7-OFF
; M7: build isel sched slots regalloc layout frame predicate post-ra-sched place emit
; M7-LATE: build isel sched slots regalloc layout frame predicate place post-ra-sched emit
; M7-OFF: build isel sched slots regalloc layout frame predicate place emit

; DEFINE: %{graph} = %chaindag %s -o %t --verify --post-ra-sched=standard --print-after=post-ra-sched
; RUN: %{graph} 2>&1 | FileCheck %s --check-prefixes=CHECK,ALIAS
; RUN: %{graph} --chain=serial 2>&1 | FileCheck %s --check-prefixes=CHECK,SERIAL
; RUN: %{graph} --max-registers=3 2>&1 | FileCheck %s --check-prefix=SPILL

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: function @latencies
; CHECK: [[LOAD:n[0-9]+]]: {{.*}} MOV64rm {{.*}} ; cycle [[#START:]], height 13
; CHECK: MOV32rm {{.*}} ; cycle [[#START + 5]], height 8, after [[LOAD]] (data 5)
define i32 @latencies(ptr %p) {
  %q = load ptr, ptr %p
  %a = load i32, ptr %q
  %b = mul i32 %a, %a
  ret i32 %b
}

; CHECK-LABEL: function @past_volatile
; ALIAS-NOT: (memory
; SERIAL: (memory 0)
define {i32, i32} @past_volatile(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %q
  %first = insertvalue {i32, i32} poison, i32 %a, 0
  %both = insertvalue {i32, i32} %first, i32 %b, 1
  ret {i32, i32} %both
}

; CHECK-LABEL: function @behind_volatile
; CHECK: (memory 0)
define {i32, i32} @behind_volatile(ptr %p, ptr %q) {
  %a = load volatile i32, ptr %p
  %b = load i32, ptr %q
  %first = insertvalue {i32, i32} poison, i32 %a, 0
  %both = insertvalue {i32, i32} %first, i32 %b, 1
  ret {i32, i32} %both
}

; CHECK-LABEL: function @by_alias_analysis
; CHECK-NOT: (memory
define void @by_alias_analysis(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

; The second value takes over the slot of the first, so its spill follows that one's reload.
; CHECK-LABEL: function @shared_spill_slot
; SPILL-LABEL: function @shared_spill_slot
; SPILL: MOV64mr {{.*}} (store 8, align 8, [[SLOT:[^)]*]])
; SPILL: [[RELOAD:n[0-9]+]]: {{.*}} MOV64rm {{.*}} (load 8, align 8, [[SLOT]])
; SPILL: MOV64mr {{.*}} (store 8, align 8, [[SLOT]]){{.*}} [[RELOAD]] (memory 0)
@port = dso_local global i64 0
define void @shared_spill_slot() {
  %a = load volatile i64, ptr @port
  call void asm sideeffect "", "~{rax},~{rcx},~{rdx}"()
  store volatile i64 %a, ptr @port
  %x = load volatile i64, ptr @port
  %y = load volatile i64, ptr @port
  store volatile i64 %y, ptr @port
  store volatile i64 %x, ptr @port
  %b = load volatile i64, ptr @port
  call void asm sideeffect "", "~{rax},~{rcx},~{rdx}"()
  store volatile i64 %b, ptr @port
  ret void
}

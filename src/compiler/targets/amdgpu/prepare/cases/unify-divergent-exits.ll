; PASSES: amdgpu-unify-divergent-exit-nodes
target triple = "amdgcn-amd-amdhsa"

; CHECK: br i1 %c, label %UnifiedReturnBlock, label %stuck
; CHECK: call void @llvm.amdgcn.unreachable()
; NEXT: br label %UnifiedReturnBlock
; CHECK: %UnifiedRetVal = phi i32
define i32 @divergent(i1 %c) {
entry:
  br i1 %c, label %done, label %stuck
done:
  ret i32 1
stuck:
  unreachable
}

; CHECK: @uniform
; NOT: Unified
; CHECK: @endless
; CHECK: br i1 true, label %loop, label %DummyReturnBlock
define amdgpu_kernel void @uniform(i1 %c) {
entry:
  br i1 %c, label %done, label %stuck
done:
  ret void
stuck:
  unreachable
}

define void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}

; PASSES: structurizecfg,si-annotate-control-flow<wave32>
target triple = "amdgcn-amd-amdhsa"

; CHECK: call { i1, i32 } @llvm.amdgcn.if.i32(
; CHECK: Flow:
; NEXT: call { i1, i32 } @llvm.amdgcn.else.i32.i32(
; CHECK: join:
; NEXT: call void @llvm.amdgcn.end.cf.i32(
define void @if_else(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

; The join is a loop's header, and the mask must be restored only once, before it.
; CHECK: endcf.split:
; NEXT: call void @llvm.amdgcn.end.cf.i32(
; CHECK: %phi.broken = phi i32
; CHECK: @llvm.amdgcn.if.break.i32(i1 %c, i32 %phi.broken)
; NEXT: call i1 @llvm.amdgcn.loop.i32(
; CHECK: done:
; NEXT: call void @llvm.amdgcn.end.cf.i32(
define void @if_then_loop(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %loop
then:
  store i32 1, ptr %p
  br label %loop
loop:
  store volatile i32 2, ptr %p
  br i1 %c, label %done, label %loop
done:
  ret void
}

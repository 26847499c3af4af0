; PASSES: mergereturn
; CHECK: UnifiedUnreachableBlock:
; NEXT: unreachable
; NEXT: UnifiedReturnBlock:
; NEXT: %UnifiedRetVal = phi i32 [ 1, %one ], [ %x, %two ]
define i32 @exits(i32 %x) {
entry:
  switch i32 %x, label %one [ i32 2, label %two  i32 3, label %three  i32 4, label %four ]
one:
  ret i32 1
two:
  ret i32 %x
three:
  unreachable
four:
  unreachable
}

; CHECK: musttail call
; NEXT: ret i32 %r
define i32 @tail(i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %call, label %plain
call:
  %r = musttail call i32 @exits(i32 %x)
  ret i32 %r
plain:
  ret i32 0
}

; CHECK: @llvm.experimental.deoptimize
; NEXT: ret i32 %r
define i32 @deoptimised(i1 %c) {
entry:
  br i1 %c, label %slow, label %plain
slow:
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
plain:
  ret i32 0
}

declare i32 @llvm.experimental.deoptimize.i32(...)

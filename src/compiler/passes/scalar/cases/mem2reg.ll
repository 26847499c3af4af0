; PASSES: mem2reg
; REMARK: Promoted %v, which took 1 phi
; REMARK: %seen stays in memory

; CHECK: %seen = alloca i32
; NOT: alloca
; NOT: lifetime
; CHECK: %v.0 = phi i32 [ %x, %then ], [ undef, %entry ], [ poison, %dead ]
; NEXT: store i32 %v.0, ptr %seen
define void @slots(i1 %c, i32 %x) {
entry:
  %seen = alloca i32
  %v = alloca i32
  %address = alloca ptr
  call void @llvm.lifetime.start.p0(i64 4, ptr %v)
  store ptr %v, ptr %address
  br i1 %c, label %then, label %join
then:
  %p = load ptr, ptr %address
  store i32 %x, ptr %p
  br label %join
dead:
  store i32 9, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  store i32 %r, ptr %seen
  call void @use(ptr %seen)
  ret void
}

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)

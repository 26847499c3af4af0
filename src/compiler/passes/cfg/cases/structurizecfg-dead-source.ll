; PASSES: structurizecfg
; EXECUTE
; CHECK: %p = phi i32
define i32 @from_dead_code(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %tail
dead:
  %lost = add i32 %x, 1
  br label %tail
tail:
  %p = phi i32 [ poison, %then ], [ %lost, %dead ]
  %kept = select i1 %c, i32 %x, i32 %p
  br label %join
else:
  br label %join
join:
  %r = phi i32 [ %kept, %tail ], [ 0, %else ]
  ret i32 %r
}

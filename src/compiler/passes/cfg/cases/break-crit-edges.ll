; PASSES: break-crit-edges
; CHECK: br i1 %c, label %then, label %entry.join_crit_edge
; CHECK: phi i32 [ 1, %entry.join_crit_edge ], [ 2, %then ]
define i32 @triangle(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %then ]
  ret i32 %r
}

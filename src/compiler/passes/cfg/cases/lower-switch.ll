; PASSES: lower-switch
; EXECUTE
; REMARK: with 4 cases, became 3 comparisons

; Three neighbouring cases are one range, and their three phi entries become one.
; CHECK: %Pivot = icmp slt i32 %key, 6
; CHECK: LeafBlock1:
; NEXT: icmp eq i32 %key, 6
; CHECK: %key.off = add i32 %key, -1
; NEXT: icmp ule i32 %key.off, 2
; CHECK: phi i32 [ 10, %LeafBlock ], [ 20, %six ], [ 30, %other ]
define i32 @ranges(i32 %x) {
entry:
  %key = and i32 %x, 7
  switch i32 %key, label %other [ i32 1, label %done  i32 2, label %done  i32 3, label %done  i32 6, label %six ]
six:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 10, %entry ], [ 10, %entry ], [ 10, %entry ], [ 20, %six ], [ 30, %other ]
  ret i32 %r
}

; The cases cover every value, so the default goes and the commonest target takes its place.
; CHECK: @exhaustive
; CHECK: br i1 %SwitchLeaf, label %rare, label %common
; NOT: never
define i32 @exhaustive(i32 %x) {
entry:
  %key = and i32 %x, 3
  switch i32 %key, label %never [ i32 0, label %common  i32 1, label %rare  i32 2, label %common  i32 3, label %common ]
common:
  ret i32 1
rare:
  ret i32 2
never:
  ret i32 3
}

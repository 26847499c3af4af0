; PASSES: dxil-remove-dead-blocks

; Three edges of the switch go to %join, and one phi entry is left for them.
; CHECK: pick:
; NEXT: br label %join
; NEXT: join:
; NEXT: %r = phi i32 [ %x, %entry ], [ 1, %pick ]
define i32 @twin_edges(i1 %c, i32 %x) {
entry:
  br i1 %c, label %pick, label %join
pick:
  switch i32 2, label %other [ i32 1, label %join  i32 2, label %join  i32 3, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ 1, %pick ], [ 1, %pick ], [ 1, %pick ], [ 2, %other ]
  ret i32 %r
}

; CHECK: @through_phi
; NOT: store
; CHECK: ret void
define void @through_phi(i32 %x, i32* %p) {
entry:
  br i1 false, label %never, label %join
never:
  br label %join
join:
  %v = phi i32 [ %x, %never ], [ 0, %entry ]
  %set = icmp ne i32 %v, 0
  br i1 %set, label %write, label %done
write:
  store i32 1, i32* %p
  br label %done
done:
  ret void
}

; CHECK: @idle_region
; NEXT: entry:
; NEXT: br label %join
; CHECK: ret i32 0
define i32 @idle_region(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi i32 [ %x, %then ], [ 3, %entry ]
  %r = mul i32 %v, 0
  ret i32 %r
}

; Infinity times zero is not zero, and a loop may never end.
; CHECK: @kept
; CHECK: br i1 %c, label %spin, label %done
; CHECK: fmul float %x
define float @kept(i1 %c, float %x) {
entry:
  br label %spin
spin:
  br i1 %c, label %spin, label %done
done:
  %r = fmul float %x, 0.0
  ret float %r
}

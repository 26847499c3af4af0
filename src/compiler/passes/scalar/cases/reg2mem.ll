; PASSES: reg2mem
; EXECUTE
; CHECK: %a.reg2mem = alloca i32
; NOT: phi

; The phis swap their values, so neither store may overwrite what the other has yet to read.
define i32 @swap(i32 %x) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ 5, %entry ], [ %a, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %r = sub i32 %a, %b
  ret i32 %r
}

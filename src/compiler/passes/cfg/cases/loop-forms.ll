; PASSES: loop-simplify,lcssa
; EXECUTE
; CHECK: loop.preheader:
; CHECK: %i = phi i32 [ 0, %loop.preheader ], [ %i.be, %loop.backedge ]
; CHECK: done.loopexit:
; NEXT: %i.lcssa = phi i32 [ %i, %loop ]
; CHECK: %r = phi i32 [ -1, %entry ], [ %i.lcssa, %done.loopexit ]
define i32 @two_latches(i32 %x) {
entry:
  %limit = and i32 %x, 7
  %any = icmp ne i32 %limit, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %one, %body ], [ %two, %extra ]
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %one = add i32 %i, 1
  %odd = trunc i32 %one to i1
  br i1 %odd, label %loop, label %extra
extra:
  %two = add i32 %i, 2
  br label %loop
done:
  %r = phi i32 [ -1, %entry ], [ %i, %loop ]
  ret i32 %r
}

; %row keeps its value along one back edge, which shows a loop within a loop.
; CHECK: @shared_header
; CHECK: loop.outer:
; NEXT: %row.ph = phi i32
define i32 @shared_header(i32 %x) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %row, %loop ], [ %row.next, %latch ]
  %column = phi i32 [ 0, %entry ], [ %column.next, %loop ], [ 0, %latch ]
  %column.next = add i32 %column, 1
  %inner = icmp ult i32 %column.next, 3
  br i1 %inner, label %loop, label %latch
latch:
  %row.next = add i32 %row, %column
  %outer = icmp ult i32 %row.next, 9
  br i1 %outer, label %loop, label %done
done:
  ret i32 %row.next
}

; PASSES: fix-irreducible
; EXECUTE
; REMARK: had 2 entries; now %irr.guard is its only one

; Each entry loops on itself and also goes to the other, so whichever is the header has one edge that moves to the hub
; and one that stays. Both must keep their values.
; CHECK: irr.guard:
define i32 @ping_pong(i32 %x) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %ping, label %pong
ping:
  %a = phi i32 [ 0, %entry ], [ %a.next, %ping ], [ %b.next, %again ]
  %a.next = add i32 %a, 1
  %a.low = and i32 %a.next, 3
  %a.stay = icmp ne i32 %a.low, 0
  br i1 %a.stay, label %ping, label %pong
pong:
  %b = phi i32 [ 1, %entry ], [ %a.next, %ping ], [ %b.next, %again ]
  %b.next = add i32 %b, 5
  %more = icmp ult i32 %b.next, 40
  br i1 %more, label %again, label %done
again:
  %left = trunc i32 %b.next to i1
  br i1 %left, label %ping, label %pong
done:
  ret i32 %b.next
}

; Three returns become one, with a phi for the
; value.
define i32 @sign(i32 %x) {
entry:
  %is.negative = icmp slt i32 %x, 0
  br i1 %is.negative, label %negative, label %other

negative:
  ret i32 -1

other:
  %is.zero = icmp eq i32 %x, 0
  br i1 %is.zero, label %zero, label %positive

zero:
  ret i32 0

positive:
  ret i32 1
}

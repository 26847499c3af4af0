; freeze picks one arbitrary value for undef or
; poison. IGC picks a pattern that stands out in
; a debugger, and drops the freeze of anything
; else.
define i32 @settle(i32 %x) {
entry:
  %same = freeze i32 %x
  %any = freeze i32 poison
  %short = freeze i16 undef
  %widened = zext i16 %short to i32
  %mixed = xor i32 %any, %widened
  %sum = add i32 %same, %mixed
  ret i32 %sum
}

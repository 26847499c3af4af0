define i32 @zero(i32 %x) {
entry:
  %next = add nsw i32 %x, 1
  %nothing = and i32 %next, 0
  ret i32 %nothing
}

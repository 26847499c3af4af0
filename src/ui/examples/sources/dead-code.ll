; Nothing uses %cube, and once it has gone
; nothing uses %square. The store stays, because
; it has an effect.
define i32 @twice(i32 %x, ptr %log) {
entry:
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %sum = add i32 %x, %x
  store i32 %x, ptr %log
  ret i32 %sum
}

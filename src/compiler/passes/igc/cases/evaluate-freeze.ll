; PASSES: igc-evaluate-freeze
; CHECK: @use(i8 0, i24 62590, i48 4109270528, i128 17649182532285922816, half 0xH0000, ptr %p)
define void @frozen(ptr %p) {
  %narrow = freeze i8 undef
  %short = freeze i24 poison
  %word = freeze i48 undef
  %wide = freeze i128 undef
  %real = freeze half poison
  %same = freeze ptr %p
  call void @use(i8 %narrow, i24 %short, i48 %word, i128 %wide, half %real, ptr %same)
  ret void
}

declare void @use(i8, i24, i48, i128, half, ptr)

; PASSES: igc-evaluate-freeze
; ERROR: has no value for an undefined <2 x i32>
define <2 x i32> @frozen() {
  %pair = freeze <2 x i32> undef
  ret <2 x i32> %pair
}

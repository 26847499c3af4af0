; %quality is 2 on the only edge that can be
; taken, so the switch has one live edge. Two of
; its cases lead to %done: of their two phi
; entries, exactly one must be left.
target triple = "dxil-ms-dx"

define float @shade(float %colour) {
entry:
  br i1 false, label %debug, label %choose

debug:
  br label %choose

choose:
  %quality = phi i32 [ 0, %debug ], [ 2, %entry ]
  switch i32 %quality, label %cheap [
    i32 1, label %done
    i32 2, label %done
  ]

cheap:
  %dim = fmul float %colour, 5.000000e-01
  br label %done

done:
  %result = phi float [ %colour, %choose ], [ %colour, %choose ], [ %dim, %cheap ]
  ret float %result
}

; PASSES: mem2reg
; NOT: #dbg_declare
; CHECK: #dbg_value(i32 %x, !
; CHECK: #dbg_value(i32 7, !
; CHECK: %v.0 = phi i32
; NEXT: #dbg_value(i32 %v.0, !
define i32 @tracked(i1 %c, i32 %x) !dbg !3 {
entry:
  %v = alloca i32
    #dbg_declare(ptr %v, !4, !DIExpression(), !6)
  store i32 %x, ptr %v
  br i1 %c, label %then, label %join
then:
  store i32 7, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "tracked.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "tracked", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !5)
!5 = !DIBasicType(name: "int", size: 32)
!6 = !DILocation(line: 2, scope: !3)

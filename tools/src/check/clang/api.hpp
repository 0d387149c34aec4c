// The part of libclang's C interface that `check` uses. LLVM keeps that interface stable, so with
// these declarations the program builds where LLVM's headers are absent. Nothing links to them:
// library.hpp finds each function at run time. tests/linux/check/test_libclang.py compares every
// value, layout and signature here with <clang-c/Index.h>.
#ifndef CUPORT_TOOLS_CHECK_CLANG_API_HPP
#define CUPORT_TOOLS_CHECK_CLANG_API_HPP

enum CXTranslationUnit_Flags : int {
  CXTranslationUnit_DetailedPreprocessingRecord = 1,
  CXTranslationUnit_Incomplete = 2,
  CXTranslationUnit_ForSerialization = 16,
  CXTranslationUnit_SkipFunctionBodies = 64,
  CXTranslationUnit_KeepGoing = 512,
  CXTranslationUnit_SingleFileParse = 1024,
};

enum CXCursorKind : int {
  CXCursor_StructDecl = 2,
  CXCursor_UnionDecl = 3,
  CXCursor_ClassDecl = 4,
  CXCursor_EnumDecl = 5,
  CXCursor_FieldDecl = 6,
  CXCursor_EnumConstantDecl = 7,
  CXCursor_FunctionDecl = 8,
  CXCursor_VarDecl = 9,
  CXCursor_ParmDecl = 10,
  CXCursor_TypedefDecl = 20,
  CXCursor_CXXMethod = 21,
  CXCursor_Namespace = 22,
  CXCursor_Constructor = 24,
  CXCursor_Destructor = 25,
  CXCursor_ConversionFunction = 26,
  CXCursor_FunctionTemplate = 30,
  CXCursor_ClassTemplate = 31,
  CXCursor_ClassTemplatePartialSpecialization = 32,
  CXCursor_TypeAliasDecl = 36,
  CXCursor_TypeRef = 43,
  CXCursor_CXXBaseSpecifier = 44,
  CXCursor_MemberRef = 47,
  CXCursor_OverloadedDeclRef = 49,
  CXCursor_VariableRef = 50,
  CXCursor_InvalidFile = 70,
  CXCursor_UnexposedExpr = 100,
  CXCursor_DeclRefExpr = 101,
  CXCursor_MemberRefExpr = 102,
  CXCursor_CallExpr = 103,
  CXCursor_IntegerLiteral = 106,
  CXCursor_FloatingLiteral = 107,
  CXCursor_StringLiteral = 109,
  CXCursor_ParenExpr = 111,
  CXCursor_UnaryOperator = 112,
  CXCursor_ArraySubscriptExpr = 113,
  CXCursor_BinaryOperator = 114,
  CXCursor_CompoundAssignOperator = 115,
  CXCursor_ConditionalOperator = 116,
  CXCursor_CStyleCastExpr = 117,
  CXCursor_CompoundLiteralExpr = 118,
  CXCursor_InitListExpr = 119,
  CXCursor_CXXStaticCastExpr = 124,
  CXCursor_CXXReinterpretCastExpr = 126,
  CXCursor_CXXConstCastExpr = 127,
  CXCursor_CXXFunctionalCastExpr = 128,
  CXCursor_CXXNewExpr = 134,
  CXCursor_UnaryExpr = 136,
  CXCursor_LambdaExpr = 144,
  CXCursor_CompoundStmt = 202,
  CXCursor_IfStmt = 205,
  CXCursor_WhileStmt = 207,
  CXCursor_DoStmt = 208,
  CXCursor_ForStmt = 209,
  CXCursor_ContinueStmt = 212,
  CXCursor_BreakStmt = 213,
  CXCursor_ReturnStmt = 214,
  CXCursor_GCCAsmStmt = 215,
  CXCursor_CXXForRangeStmt = 225,
  CXCursor_CUDAConstantAttr = 412,
  CXCursor_CUDADeviceAttr = 413,
  CXCursor_CUDAGlobalAttr = 414,
  CXCursor_CUDASharedAttr = 416,
  CXCursor_AlignedAttr = 441,
  CXCursor_FirstPreprocessing = 500,
  CXCursor_LastPreprocessing = 503,
};

enum CXLinkageKind : int { CXLinkage_External = 4 };
enum CXTypeKind : int {
  CXType_Invalid = 0,
  CXType_Unexposed = 1,
  CXType_Void = 2,
  CXType_Bool = 3,
  CXType_Char_U = 4,
  CXType_UInt = 9,
  CXType_ULong = 10,
  CXType_ULongLong = 11,
  CXType_Char_S = 13,
  CXType_WChar = 15,
  CXType_Int = 17,
  CXType_Long = 18,
  CXType_LongLong = 19,
  CXType_Int128 = 20,
  CXType_Float = 21,
  CXType_Double = 22,
  CXType_LongDouble = 23,
  CXType_Dependent = 26,
  CXType_Pointer = 101,
  CXType_LValueReference = 103,
  CXType_RValueReference = 104,
  CXType_Record = 105,
  CXType_Enum = 106,
  CXType_Typedef = 107,
  CXType_FunctionProto = 111,
  CXType_ConstantArray = 112,
  CXType_VariableArray = 115,
  CXType_Auto = 118,
  CXType_Elaborated = 119,
};

enum CXChildVisitResult : int { CXChildVisit_Continue = 1 };
enum CXTokenKind : int { CXToken_Punctuation = 0, CXToken_Literal = 3, CXToken_Comment = 4 };
enum CXBinaryOperatorKind : int {
  CXBinaryOperator_Mul = 3,
  CXBinaryOperator_Div = 4,
  CXBinaryOperator_Rem = 5,
  CXBinaryOperator_Add = 6,
  CXBinaryOperator_Sub = 7,
  CXBinaryOperator_Shl = 8,
  CXBinaryOperator_Shr = 9,
  CXBinaryOperator_LT = 11,
  CXBinaryOperator_GE = 14,
  CXBinaryOperator_EQ = 15,
  CXBinaryOperator_NE = 16,
  CXBinaryOperator_And = 17,
  CXBinaryOperator_Or = 19,
  CXBinaryOperator_Assign = 22,
  CXBinaryOperator_MulAssign = 23,
  CXBinaryOperator_DivAssign = 24,
  CXBinaryOperator_AddAssign = 26,
  CXBinaryOperator_SubAssign = 27,
  CXBinaryOperator_ShlAssign = 28,
};

enum CXUnaryOperatorKind : int {
  CXUnaryOperator_AddrOf = 5,
  CXUnaryOperator_Deref = 6,
  CXUnaryOperator_Minus = 8
};
enum CXDiagnosticSeverity : int { CXDiagnostic_Error = 3 };
enum CXEvalResultKind : int { CXEval_Int = 1, CXEval_Float = 2 };
enum CXErrorCode : int {};

using CXClientData = void*;
using CXDiagnostic = void*;
using CXDiagnosticSet = void*;
using CXEvalResult = void*;
using CXFile = void*;
using CXIndex = void*;
using CXTranslationUnit = struct CXTranslationUnitImpl*;

struct CXCursor {
  CXCursorKind kind;
  int xdata;
  const void* data[3];
};

struct CXSourceLocation {
  const void* ptr_data[2];
  unsigned int_data;
};

struct CXSourceRange {
  const void* ptr_data[2];
  unsigned begin_int_data;
  unsigned end_int_data;
};

struct CXSourceRangeList {
  unsigned count;
  CXSourceRange* ranges;
};

struct CXString {
  const void* data;
  unsigned private_flags;
};

struct CXToken {
  unsigned int_data[4];
  void* ptr_data;
};

struct CXType {
  CXTypeKind kind;
  void* data[2];
};

struct CXUnsavedFile {
  const char* Filename;
  const char* Contents;
  unsigned long Length;
};

using CXCursorVisitor = CXChildVisitResult (*)(CXCursor, CXCursor, CXClientData);
using CXInclusionVisitor = void (*)(CXFile, CXSourceLocation*, unsigned, CXClientData);

extern "C" {
CXEvalResult clang_Cursor_Evaluate(CXCursor);
CXCursor clang_Cursor_getArgument(CXCursor, unsigned);
int clang_Cursor_getNumArguments(CXCursor);
long long clang_Cursor_getOffsetOfField(CXCursor);
CXCursor clang_Cursor_getVarDeclInitializer(CXCursor);
int clang_Cursor_hasVarDeclGlobalStorage(CXCursor);
void clang_EvalResult_dispose(CXEvalResult);
double clang_EvalResult_getAsDouble(CXEvalResult);
long long clang_EvalResult_getAsLongLong(CXEvalResult);
CXEvalResultKind clang_EvalResult_getKind(CXEvalResult);
long long clang_Type_getAlignOf(CXType);
CXType clang_Type_getNamedType(CXType);
long long clang_Type_getSizeOf(CXType);
CXIndex clang_createIndex(int, int);
void clang_disposeDiagnostic(CXDiagnostic);
void clang_disposeIndex(CXIndex);
void clang_disposeOverriddenCursors(CXCursor*);
void clang_disposeSourceRangeList(CXSourceRangeList*);
void clang_disposeString(CXString);
void clang_disposeTokens(CXTranslationUnit, CXToken*, unsigned);
int clang_saveTranslationUnit(CXTranslationUnit, const char*, unsigned);
void clang_disposeTranslationUnit(CXTranslationUnit);
unsigned clang_equalCursors(CXCursor, CXCursor);
CXSourceRangeList* clang_getAllSkippedRanges(CXTranslationUnit);
CXType clang_getArgType(CXType, unsigned);
CXType clang_getArrayElementType(CXType);
const char* clang_getCString(CXString);
CXCursor clang_getCanonicalCursor(CXCursor);
CXType clang_getCanonicalType(CXType);
CXDiagnosticSet clang_getChildDiagnostics(CXDiagnostic);
CXString clang_getClangVersion();
CXBinaryOperatorKind clang_getCursorBinaryOperatorKind(CXCursor);
CXCursor clang_getCursorDefinition(CXCursor);
CXSourceRange clang_getCursorExtent(CXCursor);
CXLinkageKind clang_getCursorLinkage(CXCursor);
CXSourceLocation clang_getCursorLocation(CXCursor);
CXCursor clang_getCursorReferenced(CXCursor);
CXType clang_getCursorResultType(CXCursor);
CXCursor clang_getCursorSemanticParent(CXCursor);
CXString clang_getCursorSpelling(CXCursor);
CXType clang_getCursorType(CXCursor);
CXString clang_getCursorUSR(CXCursor);
CXUnaryOperatorKind clang_getCursorUnaryOperatorKind(CXCursor);
CXDiagnostic clang_getDiagnostic(CXTranslationUnit, unsigned);
CXDiagnostic clang_getDiagnosticInSet(CXDiagnosticSet, unsigned);
CXSourceLocation clang_getDiagnosticLocation(CXDiagnostic);
CXString clang_getDiagnosticOption(CXDiagnostic, CXString*);
CXDiagnosticSeverity clang_getDiagnosticSeverity(CXDiagnostic);
CXString clang_getDiagnosticSpelling(CXDiagnostic);
void clang_getExpansionLocation(CXSourceLocation, CXFile*, unsigned*, unsigned*, unsigned*);
unsigned long long clang_getEnumConstantDeclUnsignedValue(CXCursor);
long long clang_getEnumConstantDeclValue(CXCursor);
CXType clang_getEnumDeclIntegerType(CXCursor);
int clang_getFieldDeclBitWidth(CXCursor);
CXFile clang_getFile(CXTranslationUnit, const char*);
void clang_getFileLocation(CXSourceLocation, CXFile*, unsigned*, unsigned*, unsigned*);
CXString clang_getFileName(CXFile);
void clang_getInclusions(CXTranslationUnit, CXInclusionVisitor, CXClientData);
CXSourceLocation clang_getLocationForOffset(CXTranslationUnit, CXFile, unsigned);
int clang_getNumArgTypes(CXType);
unsigned clang_getNumDiagnostics(CXTranslationUnit);
unsigned clang_getNumDiagnosticsInSet(CXDiagnosticSet);
unsigned clang_getNumOverloadedDecls(CXCursor);
CXCursor clang_getOverloadedDecl(CXCursor, unsigned);
void clang_getOverriddenCursors(CXCursor, CXCursor**, unsigned*);
CXType clang_getPointeeType(CXType);
CXSourceRange clang_getRange(CXSourceLocation, CXSourceLocation);
CXSourceLocation clang_getRangeEnd(CXSourceRange);
CXSourceLocation clang_getRangeStart(CXSourceRange);
CXType clang_getResultType(CXType);
CXCursor clang_getSpecializedCursorTemplate(CXCursor);
void clang_getSpellingLocation(CXSourceLocation, CXFile*, unsigned*, unsigned*, unsigned*);
CXSourceRange clang_getTokenExtent(CXTranslationUnit, CXToken);
CXTokenKind clang_getTokenKind(CXToken);
CXCursor clang_getTranslationUnitCursor(CXTranslationUnit);
CXCursor clang_getTypeDeclaration(CXType);
CXString clang_getTypeSpelling(CXType);
CXType clang_getTypedefDeclUnderlyingType(CXCursor);
unsigned clang_hashCursor(CXCursor);
unsigned clang_isConstQualifiedType(CXType);
unsigned clang_isExpression(CXCursorKind);
unsigned clang_isFunctionTypeVariadic(CXType);
unsigned clang_isInvalidDeclaration(CXCursor);
unsigned clang_isVolatileQualifiedType(CXType);
CXErrorCode clang_parseTranslationUnit2(CXIndex, const char*, const char* const*, int,
                                        CXUnsavedFile*, unsigned, unsigned, CXTranslationUnit*);
void clang_tokenize(CXTranslationUnit, CXSourceRange, CXToken**, unsigned*);
unsigned clang_visitChildren(CXCursor, CXCursorVisitor, CXClientData);
}

#endif

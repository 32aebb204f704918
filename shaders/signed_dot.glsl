// OpSDot, on four signed bytes packed in a word. It needs GL_EXT_spirv_intrinsics.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int packed_signed_dot(uint a, uint b, spirv_literal const int packing);

int signed_dot(uint a, uint b) { return packed_signed_dot(a, b, 0); }

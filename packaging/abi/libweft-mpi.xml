<abi-corpus version='2.1' soname='libweft-mpi.so.0'>
  <elf-function-symbols>
    <elf-symbol name='wf_mpi_agree' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_from_local' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_gather' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_is_split' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_load_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_local_rows' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_read_local' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_save_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mpi_split' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='arrays.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <enum-decl name='wf_dtype' id='9a770182'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_NO_DTYPE' value='-1'/>
      <enumerator name='WF_BOOL' value='0'/>
      <enumerator name='WF_I8' value='1'/>
      <enumerator name='WF_I16' value='2'/>
      <enumerator name='WF_I32' value='3'/>
      <enumerator name='WF_I64' value='4'/>
      <enumerator name='WF_U8' value='5'/>
      <enumerator name='WF_U16' value='6'/>
      <enumerator name='WF_U32' value='7'/>
      <enumerator name='WF_U64' value='8'/>
      <enumerator name='WF_F16' value='9'/>
      <enumerator name='WF_BF16' value='10'/>
      <enumerator name='WF_F32' value='11'/>
      <enumerator name='WF_F64' value='12'/>
      <enumerator name='WF_C64' value='13'/>
      <enumerator name='WF_C128' value='14'/>
    </enum-decl>
    <enum-decl name='wf_status' id='a2e42fec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_OK' value='0'/>
      <enumerator name='WF_ERROR_ARGUMENT' value='1'/>
      <enumerator name='WF_ERROR_SHAPE' value='2'/>
      <enumerator name='WF_ERROR_TYPE' value='3'/>
      <enumerator name='WF_ERROR_HANDLE' value='4'/>
      <enumerator name='WF_ERROR_FORMULA' value='5'/>
      <enumerator name='WF_ERROR_FILE' value='6'/>
      <enumerator name='WF_ERROR_MEMORY' value='7'/>
      <enumerator name='WF_ERROR_LIMIT' value='8'/>
      <enumerator name='WF_ERROR_UNAVAILABLE' value='9'/>
      <enumerator name='WF_ERROR_COMPILE' value='10'/>
      <enumerator name='WF_ERROR_DEVICE' value='11'/>
      <enumerator name='WF_ERROR_USER' value='12'/>
      <enumerator name='WF_ERROR_SPLIT' value='13'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='1024' id='0a5bb98a'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='wf_array' size-in-bits='128' is-struct='yes' visibility='default' id='4bc03786'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tag' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bits' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='wf_shape' size-in-bits='1088' is-struct='yes' visibility='default' id='3566bb86'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='extents' type-id='0a5bb98a' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='wf_array' type-id='4bc03786' id='8e688737'/>
    <typedef-decl name='wf_context' type-id='d246dedc' id='4b1ab919'/>
    <typedef-decl name='wf_dtype' type-id='9a770182' id='85345fbe'/>
    <typedef-decl name='wf_shape' type-id='3566bb86' id='2c4652cb'/>
    <typedef-decl name='wf_status' type-id='a2e42fec' id='3990ebb0'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='4b1ab919' size-in-bits='64' id='2c6ce8ba'/>
    <class-decl name='wf_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='d246dedc'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='wf_mpi_split' mangled-name='wf_mpi_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_split'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mpi_gather' mangled-name='wf_mpi_gather' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_gather'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mpi_is_split' mangled-name='wf_mpi_is_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_is_split'>
      <parameter type-id='8e688737'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='wf_mpi_from_local' mangled-name='wf_mpi_from_local' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_from_local'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mpi_local_rows' mangled-name='wf_mpi_local_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_local_rows'>
      <parameter type-id='8e688737'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_mpi_read_local' mangled-name='wf_mpi_read_local' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_read_local'>
      <parameter type-id='8e688737'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_mpi_agree' mangled-name='wf_mpi_agree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_agree'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='3990ebb0'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='files.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <class-decl name='wf_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='d246dedd'/>
    <function-decl name='wf_mpi_load_npy' mangled-name='wf_mpi_load_npy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_load_npy'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mpi_save_npy' mangled-name='wf_mpi_save_npy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_save_npy'>
      <parameter type-id='8e688737'/>
      <parameter type-id='80f4b756'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='open.c' language='LANG_C11'>
    <typedef-decl name='MPI_Comm' type-id='ede5c707' id='0013bf71'/>
    <pointer-type-def type-id='7f6f351f' size-in-bits='64' id='ede5c707'/>
    <class-decl name='ompi_communicator_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6f351f'/>
    <class-decl name='wf_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='d246dede'/>
    <function-decl name='wf_mpi_open' mangled-name='wf_mpi_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mpi_open'>
      <parameter type-id='0013bf71'/>
      <parameter type-id='80f4b756'/>
      <return type-id='2c6ce8ba'/>
    </function-decl>
  </abi-instr>
</abi-corpus>

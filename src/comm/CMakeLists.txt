find_package(MPI REQUIRED COMPONENTS C)
skep_folder(comm MPI::MPI_C)

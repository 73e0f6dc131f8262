skep_folder(partition)

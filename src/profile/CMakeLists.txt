skep_folder(profile)

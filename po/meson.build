# Locations name only the file, so that editing a source does not rewrite the catalogues.
xgettext_arguments = [
  '--from-code=UTF-8',
  '--add-comments=Translators:',
  '--add-location=file',
  '--copyright-holder=The Lockstep authors',
  '--keyword=_',
  '--keyword=N_',
  '--keyword=C_:1c,2',
  '--keyword=NC_:1c,2',
  '--keyword=g_dngettext:2,3',
]
catalogues = i18n.gettext(meson.project_name(), args: xgettext_arguments)[0]

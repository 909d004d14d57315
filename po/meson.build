# `meson compile lockstep-pot` collects the strings of the files in POTFILES.in.
import('i18n').gettext(meson.project_name(), preset: 'glib')

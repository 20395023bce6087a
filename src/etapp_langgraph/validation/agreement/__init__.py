"""How closely a judge's scores agree with people's, or with a second judge's."""

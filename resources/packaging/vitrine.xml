<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vitrine">
    <comment>Vitrine run</comment>
    <icon name="vitrine"/>
    <glob pattern="*.vitrine"/>
    <magic>
      <match type="string" offset="8" value='{"__metadata__":{"checksum"'/>
    </magic>
  </mime-type>
</mime-info>

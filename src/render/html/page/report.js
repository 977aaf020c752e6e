/* Made by `npm run bundle` from src/render/html/web. It includes these libraries.

d3-array

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-color

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-format

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-hierarchy

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-interpolate

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-scale

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

preact

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
"use strict";(()=>{var A,Et,eo,le,Bn,sn,Ot,nn,Pt,jn,Un,no,Fe=Symbol.for("pv"),an={},un=[],to=/^m(i|n|o|s|text|space)$/,It=Array.isArray,Dt=un.slice,de=Object.assign;function me(e){
e&&e.parentNode&&e.remove()}function tn(e,n,t,r,i){var o={type:e,props:n,key:t,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:Fe,__v:i||++Et,__i:-1,__u:0};return!i&&A.vnode&&A.
vnode(o),o}function M(e){return e.children}function rn(e,n){this.props=e,this.context=n,this.__g=0}function pe(e,n){if(n!=null){for(var t;n<e.__k.length;n++)if((t=e.__k[n])&&
t.__e)return t.__e;if(typeof e.type!="function"||e.props.__P)return null}return e.__&&pe(e.__,e.__i+1)}function At(e){(8&e.__g||(e.__g|=8,le.push(e),sn++))&&Bn==
A.debounceRendering||((Bn=A.debounceRendering)||queueMicrotask)(Ft)}function Ft(){try{for(var e,n,t,r,i,o,s,u=1;le.length;)if(A.__k&&A.__k(),le.length>u&&le.sort(
Ot),e=le.shift(),u=le.length,e&&8&e.__g&&(i=e.__P)&&(r=(n=e.__v).__e,o=[],s=[],(t=de({constructor:Fe},n)).__v=n.__v+1,A.vnode&&A.vnode(t),Vn(i,t,n,e.__n,i.namespaceURI,
32&n.__u?[r]:null,o,r||pe(n),32&n.__u,s),t.__v=n.__v,t.__.__k[t.__i]=t,Kt(o,t,s),n.__=n.__e=null,t.__e!=r))for(;(t=t.__)&&t.__c&&!t.props.__P;)t.__e=null,t.__k.
some(function(c){return c&&(t.__e=c.__e)})}finally{(sn=le.length)&&(Bn||queueMicrotask)(Ft)}}function qt(e,n,t,r,i,o,s,u,c,l,f){var h,m,d,g,_,y,x,p=r.__k||un;for(It(
n)||(n=[n]),c=ro(t,n,p,c,y=n.length),h=0;h<y;h++)(d=t.__k[h])!=null&&(m=~d.__i&&p[d.__i]||an,d.__i=h,x=Vn(e,d,m,i,o,s,u,c,l,f),g=d.__e,(m.ref!=d.ref||8&m.__u)&&
(m.ref&&Gn(m.ref,null,d,m),d.ref&&f.push(d.ref,d.__c||g,d)),_=_||g,!(4&d.__u)||d.__v&&c&&c==m.__e&&typeof d.type=="function"?typeof d.type=="function"&&x!==void 0?
c=x:g&&(c=g.nextSibling):c=Ht(d,c,e,!m.__v),m.__&&(m.__=m.__e=null),d.__u&=-21);return t.__e=_,c}function ro(e,n,t,r,i){var o,s,u,c,l,f,h,m,d,g=t.length,_=g,y=0,
x=0,p=e.__k=Array(i);for(o=0;o<i;o++)(s=n[o])!=null&&typeof s!="boolean"&&typeof s!="function"?(typeof s!="object"||s.constructor===String?s=p[o]=tn(null,s):It(
s)?s=p[o]=tn(M,{children:s}):s.constructor===Fe&&s.__b?s=p[o]=tn(s.type,s.props,s.key,s.ref,s.__v):p[o]=s,c=o+y,s.__=e,s.__b=e.__b+1,u=null,~(l=s.__i=io(s,t,c,_))&&
(_--,(u=t[l])&&(u.__u|=2)),u&&u.__v?(s.__u|=16,l==c-1?y--:l==c+1?y++:l!=c&&(l>c?y--:y++,x=1)):(~l||(i>g?y--:i<g&&y++),typeof s.type!="function"&&(s.__u|=4))):p[o]=
null;if(x){for(f=[],h=[],o=0;o<i;o++)if((s=p[o])&&16&s.__u){for(y=0,m=f.length;y<m;)f[d=y+m>>1]<s.__i?y=d+1:m=d;f[y]=s.__i,h[o]=y+1}for(y=f.length;o--;)h[o]&&(h[o]==
y?y--:p[o].__u|=4)}if(_)for(o=0;o<g;o++)!(u=t[o])||2&u.__u||(u.__e==r&&(r=pe(u)),Xn(u,u));return r}function Ht(e,n,t,r){var i,o,s,u,c;if(typeof e.type=="functio\
n"){if(e.props.__P)return n;if(i=e.__k)for(o=0;o<i.length;o++)(s=i[o])&&(s.__=e,n=Ht(s,n,t,!1));return n}for(n&&!n.parentNode&&(n=pe(e))&&!n.parentNode&&(n=null),
u=e.__e,c=n;c&&c.nodeType==8;)c=c.nextSibling;for(u!=c&&(!r&&t.moveBefore&&u.parentNode?t.moveBefore(u,n):t.insertBefore(u,n||null)),n=u;(n=n&&n.nextSibling)&&n.
nodeType==8&&!n.data.startsWith("$s"););return n}function io(e,n,t,r){var i,o=e.key,s=e.type,u=n[t],c=u&&!(2&u.__u);if(u===null&&o==null||c&&o==u.key&&s==u.type)return t;if(r>(c?1:0)){for(i=t-1;i>=0;i--)if((u=
n[i])&&!(2&u.__u)&&o==u.key&&s==u.type)return i;for(i=t+1;i<n.length;i++)if((u=n[i])&&!(2&u.__u)&&o==u.key&&s==u.type)return i}return-1}function Lt(e,n,t){t==null&&
(t=""),n[0]=="-"?e.setProperty(n,t):e[n]=t}function en(e,n,t,r,i){var o,s;if(n=="style")if(typeof t=="string")e.style.cssText=t;else{if(typeof r=="string"&&(e.style.
cssText=r=""),r)for(n in r)t&&n in t||Lt(e.style,n);if(t)for(n in t)r&&t[n]===r[n]||Lt(e.style,n,t[n])}else if(n[0]=="o"&&n[1]=="n")typeof t!="function"&&(t=null),
(e.__e||(e.__e={}))[n]=t,t&&typeof r=="function"||(s=Un[n]||(Un[n]=oo(n)),(e.__a||(e.__a={}))[n]=jn,o=n!=(n=n.replace(Pt,"$1")),(n=n.slice(2))[0]<"a"&&(n=n.toLowerCase()),
t?e.addEventListener(n,s,o):e.removeEventListener(n,s,o));else{if(i=="http://www.w3.org/2000/svg")n=n.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(n!=
"width"&&n!="height"&&n!="href"&&n!="list"&&n!="form"&&n!="tabIndex"&&n!="download"&&n!="rowSpan"&&n!="colSpan"&&n!="role"&&n!="popover"&&n in e)try{return void(e[n]=
t??"")}catch{}if(typeof t=="function")return;t==null||t===!1&&n[4]!="-"?e.removeAttribute(n):e.setAttribute(n,n=="popover"&&t==1?"":t)}}function oo(e){return function(n){
var t=this.__e;if(t){if(t=t[e],n[nn]==null)n[nn]=jn++;else if(n[nn]<this.__a[e])return;return t(A.event?A.event(n):n)}}}function Vn(e,n,t,r,i,o,s,u,c,l){var f,h,
m,d,g,_,y,x,p,b,w,T,S,E,N,I,R,P,k=n.type;if(n.constructor!==Fe)return null;128&t.__u&&(c=32&t.__u,f=t.__c.__z)&&(n.__u|=c,h=o=[],f.nodeType==8?u=on(f,o):o.push(
f),u=o[0]||u),(f=A.__b)&&f(n);e:if(typeof k=="function"){m=s.length;try{if(x=n.props,p=(f=k.prototype)&&f.render,b=(f=k.contextType)&&r[f.__c],w=f?b?b.props.value:
f.__:r,(d=t.__c)?(n.__c=d,2&d.__g&&(d.__g|=1)):(p?n.__c=d=new k(x,w):(n.__c=d=new rn(x,w),d.constructor=k,d.render=ao),b&&b.sub(d),d.state||(d.state={}),d.__n=r,
d.__g|=8,d.__h=[],d.__k=[]),p&&(d.__s||(d.__s=d.state),k.getDerivedStateFromProps&&(d.__s==d.state&&(d.__s=de({},d.__s)),de(d.__s,k.getDerivedStateFromProps(x,d.
__s)))),g=d.props,_=d.state,d.__v=n,t.__c){if(x!==g&&p&&!k.getDerivedStateFromProps&&d.componentWillReceiveProps&&d.componentWillReceiveProps(x,w),n.__v==t.__v&&
!(8&d.__g)||!(4&d.__g)&&d.shouldComponentUpdate&&d.shouldComponentUpdate(x,d.__s,w)===!1){n.__v!=t.__v&&(d.props=x,d.state=d.__s,d.__g&=-9),n.__e=t.__e,n.__k=t.
__k,n.__k.some(function(O){O&&(O.__=n)}),un.push.apply(d.__h,d.__k),d.__k=[],d.__h.length&&s.push(d),u=pe(t);break e}d.componentWillUpdate&&d.componentWillUpdate(
x,d.__s,w),p&&d.componentDidUpdate&&d.__h.push(function(){d.componentDidUpdate(g,_,y)})}else p&&!k.getDerivedStateFromProps&&d.componentWillMount&&d.componentWillMount(),
p&&d.componentDidMount&&d.__h.push(d.componentDidMount);d.context=w,d.props=x,d.__P=e,d.__g&=-5,T=A.__r,S=p?1:25;do d.__g&=-9,T&&T(n),f=d.render(d.props,d.state=
d.__s,d.context);while(8&d.__g&&--S);p&&(un.push.apply(d.__h,d.__k),d.__k=[]),d.state=d.__s,d.getChildContext&&(r=de({},r,d.getChildContext())),p&&t.__c&&d.getSnapshotBeforeUpdate&&
(y=d.getSnapshotBeforeUpdate(g,_)),E=f&&f.type===M&&f.key==null?f.props.children:f,x.__P&&(f=u,i=(e=x.__P).namespaceURI,c=o=null,t.props&&t.props.__P!=e&&(t.__k.
some(function(O){O&&Xn(O,O)}),t.__k=null),u=t.__k&&pe(t,0)),u=qt(e,E,n,t,r,i,o,s,u,c,l),x.__P&&(n.__e=null,u=f),n.__u&=-161,h&&h.some(me),d.__h.length&&s.push(d),
1&d.__g&&(d.__g&=-4)}catch(O){if(s.length=m,n.__v=null,c||o)if(O&&O.then){if(n.__u|=128|c,o){for(~(R=o.indexOf(u||void 0))||(R=o.length);(P=o[R-1])&&P.nodeType==
8;)R--;for(;R<o.length;R++)if(P=o[R])if(o[R]=null,N){if(P==I)break}else{if(P.nodeType!=8)break;P.data.startsWith("$s")&&(I=on(N=P))}}if(!N){for(;u&&u.nodeType==
8&&u.nextSibling;)u=u.nextSibling;N=u}(f=on(N=n.__c.__z||(n.__c.__z=N)))?(n.__e=N,u=f):n.__e=u,u=u&&u.nextSibling}else o&&o.some(me);else n.__e=t.__e;n.__k||(n.
__k=t.__k||[]),n.__k.some(function(B){B&&(B.__=n)}),O&&O.then||zt(n),(f=t.__c)&&f.__v!=n&&((n.__c=f).__v=n),A.__e(O,n,t)}}else u=n.__e=so(t.__e,n,t,r,i,o,s,c,l,
e);return(f=A.diffed)&&f(n),u}function on(e,n){if(e&&e.nodeType==8&&e.data.startsWith("$s"))for(var t=1;e=e.nextSibling;){if(e.nodeType==8){if(e.data.startsWith(
"$s"))t++;else if(e.data.startsWith("/$s")&&!--t)return e}n&&n.push(e)}}function zt(e){e&&(e.__c&&(e.__c.__g|=4),e.__k&&e.__k.some(zt))}function Kt(e,n,t){for(var r=0;r<
t.length;)Gn(t[r++],t[r++],t[r++]);A.__c&&A.__c(n,e),e.some(function(i){try{e=i.__h,i.__h=[],e.some(function(o){o.call(i)})}catch(o){A.__e(o,i.__v)}})}function so(e,n,t,r,i,o,s,u,c,l){
var f,h,m,d,g,_,y,x,p=t.props||an,b=n.props,w=n.type;if(w=="svg"?i="http://www.w3.org/2000/svg":w=="math"?i="http://www.w3.org/1998/Math/MathML":i||(i="http://w\
ww.w3.org/1999/xhtml"),o){for(f=0;f<o.length;f++)if((g=o[f])&&(w?g.localName==w:g.nodeType==3)){e=g,o[f]=null;break}}if(!e){if(x=l.ownerDocument||document,!w)return x.
createTextNode(b);e=x.createElementNS(i,w,b.is?b:l),u&&(A.__m&&A.__m(n,o),u=!1),o=null}if(w){if(l=w=="template"&&e.content||e,o=w=="textarea"&&b.defaultValue!=null?
null:o&&Dt.call(l.childNodes),!u&&o)for(p={},f=0;f<e.attributes.length;f++)p[(g=e.attributes[f]).name]=g.value;for(f in p)g=p[f],f=="dangerouslySetInnerHTML"?m=
g:f=="children"||f in b||f=="value"&&"defaultValue"in b||f=="checked"&&"defaultChecked"in b||en(e,f,null,g,i);for(f in b)g=b[f],f=="children"?d=g:f=="dangerousl\
ySetInnerHTML"?h=g:f=="value"?_=g:f=="checked"?y=g:u&&typeof g!="function"||p[f]===g||en(e,f,g,p[f],i);h?(u||m&&(h.__html==m.__html||h.__html==e.innerHTML)||(e.
innerHTML=h.__html),n.__k=[]):(m&&(e.textContent=""),(w=="foreignObject"||i=="http://www.w3.org/1998/Math/MathML"&&to.test(w))&&(i="http://www.w3.org/1999/xhtml"),
qt(l,d,n,t,r,i,o,s,o?o[0]:t.__k&&pe(t,0),u,c),o&&o.some(me)),u&&w!="textarea"||(f="value",w=="progress"&&_==null?e.removeAttribute(f):_==null||_===e[f]&&(w!="pr\
ogress"||_)||en(e,f,_,p[f],i),f="checked",y!=null&&y!=e[f]&&en(e,f,y,p[f],i))}else p===b||u&&e.data==b||(e.data=b);return e}function Gn(e,n,t,r){try{typeof e=="\
function"?n?n.__x=e(n)||1:r&&(r=r.__c||r.__e)&&(n=r.__x)&&(r.__x=null,typeof n=="function"?n():e(null)):e.current=n}catch(i){A.__e(i,t)}}function Xn(e,n,t){var r,
i,o,s;if(A.unmount&&A.unmount(e),!(r=e.ref)||r.current&&r.current!=e.__e||Gn(r,null,n,e),r=e.__c){if(r.componentWillUnmount)try{r.componentWillUnmount()}catch(u){
A.__e(u,n)}r.__P=r.__n=null}if(r=e.__k)for(s=0;s<r.length;s++)r[s]&&Xn(r[s],n,typeof e.type!="function"||t&&!e.props.__P);t||((r=e.__c)&&(r=r.__z)&&(i=on(r,o=[]))&&
(r==e.__e&&o.some(me),me(i),me(r)),me(e.__e)),e.__e=e.__c=e.__=null}function ao(e,n,t){return this.constructor(e,t)}function Wt(e,n){var t,r,i,o;A.__&&A.__(e,n),
n.nodeType==9&&(n=n.documentElement),r=(t=e&&32&e.__u)?null:n.__k,n.__k=tn(M,{children:[e]}),i=[],o=[],Vn(n,n.__k,r||an,an,n.namespaceURI,r?null:n.firstChild?Dt.
call(n.childNodes):null,i,r?r.__e:n.firstChild,t,o),Kt(i,n.__k,o),n.__k.props.children=null}A={__e:function(e,n,t,r){for(var i,o,s;n=n.__;)if((i=n.__c)&&(n=i.__v)&&!(1&i.__g)){i.__g|=4;try{if((s=(o=i.constructor)&&o.getDerivedStateFromError)&&i.setState(
o.getDerivedStateFromError(e)),i.componentDidCatch&&(i.componentDidCatch(e,r||{}),s=1),s&&8&i.__g)return void(i.__g|=2)}catch(u){e=u}}throw sn=0,e}},Et=0,eo=function(e){
return e!=null&&e.constructor===Fe},rn.prototype.setState=function(e,n){var t=this.__s;t&&t!=this.state||(t=this.__s=de({},this.state)),typeof e=="function"&&(e=
e(de({},t),this.props)),e&&(de(t,e),this.__v&&(n&&this.__k.push(n),At(this)))},rn.prototype.forceUpdate=function(e){this.__v&&(this.__g|=4,e&&this.__h.push(e),At(
this))},rn.prototype.render=M,le=[],sn=0,Ot=function(e,n){return e.__v.__b-n.__v.__b},nn=Symbol(),Pt=/(PointerCapture)$|Capture$/i,jn=0,Un={},no=0;var Qt,Q,Bt,Yn=Object.is,ln=0,Zt=[],cn=[],q=A,Ut=q.__r,jt=q.diffed,Vt=q.__c,Gt=q.unmount;function fn(e){var n=Qt++;q.__h&&q.__h(Q,n,ln||e),ln=0;var t=Q.__H||(Q.
__H={__:[],__h:[]});return t.__[n]||(t.__[n]={})}function U(e){return ln=1,uo(er,e)}function uo(e,n,t){var r,i=fn(2);return i.t=e,i.__c||(i.__=[t?t(n):er(void 0,
n),function(o){var s=(i.__N||i.__)[0],u=i.t(s,o);Yn(s,u)||(i.__N=[u,i.__[1]],i.__c.setState({}))}],i.__c=Q,Q.__f||(Q.__f=!0,Q.shouldComponentUpdate=(r=Q.shouldComponentUpdate,
function(o,s,u){var c=this.__H;if(!c)return!0;var l=!1,f=this.props!=o;if(c.__.some(function(m){m.__N&&(l=!0,Yn(m.__[0],m.__N[0])||(f=!0))}),r){var h=r.call(this,
o,s,u);return l?h||f:h}return!l||f}))),i.__}function hn(e,n){var t=fn(3);!q.__s&&Zn(t.__H,n)&&(t.__P=!0,t.__=e,t.u=n,Q.__H.__h.push(t))}function z(e,n){var t=fn(
4);!q.__s&&Zn(t.__H,n)&&(t.__P=!1,t.__=e,t.u=n,Q.__h.push(t))}function Z(e){return ln=5,j(function(){return{current:e}},[])}function j(e,n){var t=fn(7);return Zn(t.__H,n)&&(t.__=e(),t.__H=n),t.__}function Jt(e){for(var n,t=[],r=function(){try{qe(n)}catch(i){e?q.__e(i,{__:(n=n.__P)&&n.__v}):(n.__c=function(){throw i},t.push(n))}};n=cn.shift();)r();cn=t}function lo(){
var e;do for(Jt(1);e=Zt.shift();){var n=e.__H;if(e.__P&&n)try{n.__h.some(qe),n.__h.some(Qn),n.__h=[]}catch(t){n.__h=[],q.__e(t,e.__v)}}while(cn.length)}q.__k=Jt,
q.__r=function(e){Ut&&Ut(e);var n=e.__c,t=n.__H;t&&(Q==n?n.__h=[]:(t.__h.some(qe),t.__h.some(Qn)),t.__h=[],t.__.some(function(r){r.__N&&(r.__=r.__N),r.u=r.__N=void 0})),
Q=n,Qt=0},q.diffed=function(e){jt&&jt(e);var n=e.__c;n&&n.__H&&(n.__H.__h.length&&Yt(Zt.push(n)),n.__H.__.some(function(t){t.u&&(t.__H=t.u)})),Q=null},q.__c=function(e,n){
n.some(function(t){try{t.__h.some(qe),t.__h=t.__h.filter(function(r){return!r.__||Qn(r)})}catch(r){t.__h=[function(){throw r}]}}),Vt&&Vt(e,n)},q.unmount=function(e){
Gt&&Gt(e);var n,t,r=e.__c;r&&r.__H&&(r.__H.__.some(function(i){try{if(i.__P&&i.__c){if(t===void 0){for(t=e.__;t&&(!t.__c||!t.__c.__P);)t=t.__;t=t&&t.__c}i.__P=t,
Yt(cn.push(i))}else qe(i)}catch(o){n=o}}),r.__H=void 0,n&&q.__e(n,r.__v))};var Xt=typeof requestAnimationFrame=="function";function co(e){var n=function(){clearTimeout(
t),Xt&&cancelAnimationFrame(r),setTimeout(e)},t=setTimeout(n,35),r=Xt&&requestAnimationFrame(n)}function Yt(e){e!=1&&Bt==q.requestAnimationFrame||((Bt=q.requestAnimationFrame)||
co)(lo)}function qe(e){var n=e.__c;typeof n=="function"&&(e.__c=void 0,n())}function Qn(e){e.__c=e.__()}function Zn(e,n){return!e||e.length!=n.length||n.some(function(t,r){
return!Yn(t,e[r])})}function er(e,n){return typeof n=="function"?n(e):n}function nr(e){return JSON.parse(document.getElementById(e)?.textContent??"null")}var v=nr("data"),He=[...v.processes.keys()].sort((e,n)=>v.processes[e].localeCompare(
v.processes[n],"en",{numeric:!0}));function mn(e){return nr(`detail-${e}`)}var Jn=["ns","\xB5s","ms","s"];function tr(e,n){return Math.max(0,Math.min(n.length-1,Math.floor(Math.log10(Math.abs(e)||1)/3)))}function rr(e,n){let t=tr(e,n);
return`${Number((e/1e3**t).toPrecision(3))} ${n[t]}`.trim()}function F(e){return rr(e,Jn)}function V(e){return e>0?F(e):"n/a"}function ze(e){return`${e<0?"-":"+"}${F(
Math.abs(e))}`}function Ke(e,n){let t=tr(e,Jn),r=Math.max(0,Math.min(9,Math.ceil(3*t-Math.log10(n))));return`${(e/1e3**t).toFixed(r)} ${Jn[t]}`}function G(e,n){
return rr(e,["","K","M","G","T","P"].map(t=>t+n))}function K(e){return`${(100*e).toFixed(Math.abs(e)<.0995?1:0)}%`}var fo=new Intl.NumberFormat("en-US");function L(e){
return fo.format(e)}function dn(e){return`0x${e.toString(16).padStart(4,"0")}`}function pn(){let[e,n]=location.hash.split("?"),[,t="",r,i="",o=""]=/^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(e)??[];return{page:t,number:r?Number(r):null,
part:i,value:new URLSearchParams(`v=${o}`).get("v")??"",settings:Object.fromEntries(new URLSearchParams(n)),scrolled:history.state}}function ve(e,n){let t=new URLSearchParams(
Object.entries(n).flatMap(([r,i])=>i?[[r,i]]:[])).toString();return t?`${e}?${t}`:e}var tt={},et;function ir(){clearTimeout(et),tt={}}function rt(){let e=ve(location.
hash.split("?")[0]||"#",{...pn().settings,...tt});ir(),history.replaceState(scrollY,"",e==="#"?null:e)}function nt(){clearTimeout(et);let n=location.hash;et=setTimeout(
()=>location.hash===n&&rt(),150)}function Me(e,n){z(()=>{Object.assign(tt,n),nt()},[e,JSON.stringify(n)])}function ce(e){rt(),location.hash=e}function or(){let[
e,n]=U(pn);return hn(()=>{let t=()=>{ir(),n(pn())},r=i=>{let o=i.target.closest("a")?.getAttribute("href");o&&rt(),o===location.hash&&n({...pn(),scrolled:null})};
return addEventListener("hashchange",t),addEventListener("click",r),addEventListener("scroll",nt),()=>{removeEventListener("hashchange",t),removeEventListener("\
click",r),removeEventListener("scroll",nt)}},[]),e}var C={kernel:e=>`#kernel-${e}`,sourceLine:(e,n,t)=>ve(`#kernel-${e}/line-${encodeURIComponent(n)}`,{at:t?.toString()}),
instruction:(e,n)=>`#kernel-${e}/at-${n}`,line:e=>`#line-${e}`,rank:e=>`#rank-${e}`,diffRow:e=>`#diff-${e}`,timeline:(e,n)=>`#timeline/${e}-${n}`};var ho=Symbol.for("pv"),mo=0;function a(e,n,t,r,i,o){n||(n={});var s,u,c=n;if("ref"in c&&typeof e!="function")for(u in c={},n)u=="ref"?s=n[u]:c[u]=n[u];var l={type:e,props:c,key:t,ref:s,__k:null,
__:null,__b:0,__e:null,__c:null,constructor:ho,__v:--mo,__i:-1,__u:0};return(i||o)&&(l.__source=i,l.__self=o),A.vnode&&A.vnode(l),l}function $({title:e,children:n}){return a("section",{"aria-label":e,children:[a("h2",{children:e}),n]})}function W({texts:e,tone:n="soft"}){return a(M,{children:e.
map(t=>a("p",{class:n,children:t}))})}function oe({share:e}){return a("span",{class:"bar",children:a("i",{style:{width:`${Math.min(100,100*e)}%`}})})}function gn({
shares:e}){return a("div",{class:"bars",children:e.toSorted((n,t)=>t[1]-n[1]).map(([n,t])=>a(M,{children:[a("span",{children:n.replace(/^the /,"")}),a(oe,{share:t}),
a("span",{class:"number",children:K(t)})]}))})}function D({heads:e,rows:n}){let t=r=>e[r].startsWith("#")?"number":"words";return a("table",{children:[a("thead",
{children:a("tr",{children:e.map((r,i)=>a("th",{class:t(i),children:r.replace(/^#/,"")}))})}),a("tbody",{children:n.map(r=>a("tr",{children:r.map((i,o)=>a("td",
{class:t(o),children:i}))}))})]})}function _n(e){return e.endsWith("-roof")}function ke({rule:e}){return a("span",{class:`tag ${_n(e)?"INF":"OPT"}`,children:e})}
function Se({kind:e}){return a("a",{href:C.kernel(e),children:v.kinds[e].name})}function X({line:e}){return e<0?a(M,{children:"an unknown line"}):a("a",{href:C.
line(e),children:v.lines[e].place})}function se({process:e}){return a("a",{href:C.rank(e),children:v.processes[e]})}function fe({thing:e,number:n,total:t}){let r=t>
0?`This report has the numbers 0 to ${t-1}.`:"This report has none.";return a("section",{children:a("p",{class:"WRN",role:"alert",children:["There is no such ",
e," as ",n,". ",r]})})}function Re(e,n){let t=Z(null);return z(()=>{n&&(t.current?.scrollIntoView({block:"start"}),t.current?.focus({preventScroll:!0}))},[e,n]),
t}function yn(e){let n=e?.closest(".scroll");if(!e||!n)return;let t=n.querySelector("thead")?.offsetHeight??0,r=e.offsetTop+e.offsetHeight-n.clientHeight;n.scrollTop=
Math.min(e.offsetTop-t,Math.max(n.scrollTop,r))}function it(e){return e.isReal?e.difference>0?"slower":"faster":"soft"}function po({row:e,route:n,isTarget:t}){let r=Re(n,t),{match:i}=e,[o,s,u,c]=e.cells,l=i&&
i.oldShape!==e.shape?`${i.oldShape} -> ${e.shape}`:e.shape;return a("section",{ref:r,tabIndex:-1,children:[a("h2",{class:"name",children:e.name}),a("p",{class:"\
soft",children:[l," \xB7 launches: ",o," \xB7 each: ",s||"none"," -> ",u||"none",i&&` \xB7 matched by ${i.by}`]}),a("p",{class:`verdict ${it(e)}`,children:[ze(e.
difference),": ",c]}),e.details.map(f=>a("p",{children:f})),i?.before&&a("p",{children:["Before: ",i.before]}),i?.after&&a("p",{children:["After: ",i.after]}),a(
"div",{class:"tools",children:[i?.gone.map(f=>a("span",{class:`tag ${_n(f)?"slower":"faster"}`,children:["gone: ",f]})),i?.added.map(f=>a("span",{class:`tag ${_n(
f)?"faster":"slower"}`,children:["new: ",f]}))]}),i&&i.lines.length>0&&a(D,{heads:["#Change","#Old","#New","#Executed","Line","Source"],rows:i.lines}),i&&i.metrics.
length>0&&a(D,{heads:["Metric","Unit","#Old","#New"],rows:i.metrics})]})}function sr({diff:e,route:n}){let[i,o]=U(Number(n.settings.rows)||200);Me(n,{rows:i===200?
"":String(i)});let s=n.page==="diff"?n.number:null,u=new Set([...e.rows.keys()].filter(l=>e.rows[l].match?.deservesDetails??e.rows[l].details.length>0).slice(0,
20));s!==null&&s<e.rows.length&&u.add(s);let c=e.rows.slice(0,i).map((l,f)=>{let[h,m,d,g]=l.cells;return[a("span",{class:it(l),children:ze(l.difference)}),a(M,{
children:[a("a",{href:C.diffRow(f),children:l.label}),a("div",{class:"soft",children:l.shape})]}),h,m,d,a("span",{class:it(l),children:g})]});return a(M,{children:[
e.answer.length>0&&a($,{title:"In all",children:e.answer.map((l,f)=>a("p",{class:f===0?"verdict":"",children:l}))}),s!==null&&s>=e.rows.length&&a(fe,{thing:"row",
number:s,total:e.rows.length}),a($,{title:"Kernels",children:[e.matchesNothing&&a("p",{class:"WRN",children:"No kernel matches. Pair them with --pair OLD=NEW."}),
a(D,{heads:["#Change","Kernel","#Launches","#Old, each","#New, each","Result"],rows:c}),c.length<e.rows.length&&a("button",{type:"button",onClick:()=>o(4*i),children:[
"Show more of the ",L(e.rows.length)]})]}),[...u].map(l=>a(po,{row:e.rows[l],route:n,isTarget:l===s},l))]})}function ar({x:e,tail:n,tip:t}){let r=6*Math.sign(n-t);return a("path",{class:"line",d:`M${e} ${n}V${t}m-5 ${r}l5 ${-r}l5 ${r}`})}function ur({figures:e}){let n=[
[1,"Kernel",""],[107,"L1 and shared",`hit rate ${e.l1_hit}, busy ${e.l1_busy}`],[175,"L2",`hit rate ${e.l2_hit}, busy ${e.l2_busy}`],[243,"DRAM",`busy ${e.dram_busy}`]],
t=[[48,`read ${e.l1_read}`,`written ${e.l1_write}`],[64,`global: ${e.global_loads}`,`global: ${e.global_stores}`],[80,`local: ${e.local_loads}`,`local: ${e.local_stores}`],
[96,`shared: ${e.shared_loads}`,`shared: ${e.shared_stores}`],[160,`read ${e.l2_read}`,`written ${e.l2_write}`],[228,`read ${e.dram_read}`,`written ${e.dram_write}`]];
return a("svg",{viewBox:"0 0 460 275",role:"group","aria-label":"Memory hierarchy",children:[n.map(([r,i,o],s)=>a(M,{children:[a("rect",{class:"box",x:1,y:r,width:458,
height:30,rx:6}),a("text",{class:"strong",x:12,y:r+19,children:i}),a("text",{x:448,y:r+19,"text-anchor":"end",children:o}),s>0&&a(ar,{x:20,tail:r-4,tip:n[s-1][0]+
34}),s>0&&a(ar,{x:240,tail:n[s-1][0]+34,tip:r-4})]})),t.map(([r,i,o])=>a(M,{children:[a("text",{x:32,y:r,children:i}),a("text",{x:252,y:r,children:o})]}))]})}function We(e,n){return e==null||n==null?NaN:e<n?-1:e>n?1:e>=n?0:NaN}function go(e,n){return e==null||n==null?NaN:n<e?-1:n>e?1:n>=e?0:NaN}function lr(e){let n,t,
r;e.length!==2?(n=We,t=(u,c)=>We(e(u),c),r=(u,c)=>e(u)-c):(n=e===We||e===go?e:_o,t=e,r=e);function i(u,c,l=0,f=u.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+
f>>>1;t(u[h],c)<0?l=h+1:f=h}while(l<f)}return l}function o(u,c,l=0,f=u.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+f>>>1;t(u[h],c)<=0?l=h+1:f=h}while(l<f)}
return l}function s(u,c,l=0,f=u.length){let h=i(u,c,l,f-1);return h>l&&r(u[h-1],c)>-r(u[h],c)?h-1:h}return{left:i,center:s,right:o}}function _o(){return 0}function yo(e){
return e===null?NaN:+e}var cr=lr(We),fr=cr.right,Va=cr.left,Ga=lr(yo).center;var Xa=hr(mr),Ya=hr(bo);function hr(e){return function(n,t,r=t){if(!((t=+t)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid\
 ry");let{data:i,width:o,height:s}=n;if(!((o=Math.floor(o))>=0))throw new RangeError("invalid width");if(!((s=Math.floor(s!==void 0?s:i.length/o))>=0))throw new RangeError(
"invalid height");if(!o||!s||!t&&!r)return n;let u=t&&e(t),c=r&&e(r),l=i.slice();return u&&c?(Ne(u,l,i,o,s),Ne(u,i,l,o,s),Ne(u,l,i,o,s),Te(c,i,l,o,s),Te(c,l,i,o,
s),Te(c,i,l,o,s)):u?(Ne(u,i,l,o,s),Ne(u,l,i,o,s),Ne(u,i,l,o,s)):c&&(Te(c,i,l,o,s),Te(c,l,i,o,s),Te(c,i,l,o,s)),n}}function Ne(e,n,t,r,i){for(let o=0,s=r*i;o<s;)
e(n,t,o,o+=r,1)}function Te(e,n,t,r,i){for(let o=0,s=r*i;o<r;++o)e(n,t,o,o+s,r)}function bo(e){let n=mr(e);return(t,r,i,o,s)=>{i<<=2,o<<=2,s<<=2,n(t,r,i+0,o+0,s),
n(t,r,i+1,o+1,s),n(t,r,i+2,o+2,s),n(t,r,i+3,o+3,s)}}function mr(e){let n=Math.floor(e);if(n===e)return xo(e);let t=e-n,r=2*e+1;return(i,o,s,u,c)=>{if(!((u-=c)>=
s))return;let l=n*o[s],f=c*n,h=f+c;for(let m=s,d=s+f;m<d;m+=c)l+=o[Math.min(u,m)];for(let m=s,d=u;m<=d;m+=c)l+=o[Math.min(u,m+f)],i[m]=(l+t*(o[Math.max(s,m-h)]+
o[Math.min(u,m+h)]))/r,l-=o[Math.max(s,m-f)]}}function xo(e){let n=2*e+1;return(t,r,i,o,s)=>{if(!((o-=s)>=i))return;let u=e*r[i],c=s*e;for(let l=i,f=i+c;l<f;l+=
s)u+=r[Math.min(o,l)];for(let l=i,f=o;l<=f;l+=s)u+=r[Math.min(o,l+c)],t[l]=u/n,u-=r[Math.max(i,l-c)]}}var wo=Array.prototype,Qa=wo.slice;var vo=Math.sqrt(50),Mo=Math.sqrt(10),ko=Math.sqrt(2);function bn(e,n,t){let r=(n-e)/Math.max(0,t),i=Math.floor(Math.log10(r)),o=r/Math.pow(10,i),s=o>=vo?10:o>=
Mo?5:o>=ko?2:1,u,c,l;return i<0?(l=Math.pow(10,-i)/s,u=Math.round(e*l),c=Math.round(n*l),u/l<e&&++u,c/l>n&&--c,l=-l):(l=Math.pow(10,i)*s,u=Math.round(e/l),c=Math.
round(n/l),u*l<e&&++u,c*l>n&&--c),c<u&&.5<=t&&t<2?bn(e,n,t*2):[u,c,l]}function wn(e,n,t){if(n=+n,e=+e,t=+t,!(t>0))return[];if(e===n)return[e];let r=n<e,[i,o,s]=r?
bn(n,e,t):bn(e,n,t);if(!(o>=i))return[];let u=o-i+1,c=new Array(u);if(r)if(s<0)for(let l=0;l<u;++l)c[l]=(o-l)/-s;else for(let l=0;l<u;++l)c[l]=(o-l)*s;else if(s<
0)for(let l=0;l<u;++l)c[l]=(i+l)/-s;else for(let l=0;l<u;++l)c[l]=(i+l)*s;return c}function xn(e,n,t){return n=+n,e=+e,t=+t,bn(e,n,t)[2]}function dr(e,n,t){n=+n,
e=+e,t=+t;let r=n<e,i=r?xn(n,e,t):xn(e,n,t);return(r?-1:1)*(i<0?1/-i:i)}var Za=So(Math.random);function So(e){return function(t,r=0,i=t.length){let o=i-(r=+r);for(;o;){let s=e()*o--|0,u=t[o+r];t[o+r]=t[s+r],t[s+r]=u}return t}}function Le(e,n,t){e.prototype=n.prototype=t,t.constructor=e}function je(e,n){var t=Object.create(e.prototype);for(var r in n)t[r]=n[r];return t}function he(){}
var be=.7,Ae=1/be,Ce="\\s*([+-]?\\d+)\\s*",Be="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",te="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",Ro=/^#([0-9a-f]{3,8})$/,
No=new RegExp(`^rgb\\(${Ce},${Ce},${Ce}\\)$`),To=new RegExp(`^rgb\\(${te},${te},${te}\\)$`),Co=new RegExp(`^rgba\\(${Ce},${Ce},${Ce},${Be}\\)$`),$o=new RegExp(`\
^rgba\\(${te},${te},${te},${Be}\\)$`),Ao=new RegExp(`^hsl\\(${Be},${te},${te}\\)$`),Lo=new RegExp(`^hsla\\(${Be},${te},${te},${Be}\\)$`),pr={aliceblue:15792383,
antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,brown:10824234,
burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,
darkcyan:35723,darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,
darkorchid:10040012,darkred:9109504,darksalmon:15308410,darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,
darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,firebrick:11674146,floralwhite:16775920,forestgreen:2263842,
fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,honeydew:15794160,
hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,
lightblue:11393254,lightcoral:15761536,lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,
lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,
limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,mediumpurple:9662683,mediumseagreen:3978097,
mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,moccasin:16770229,
navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,
paleturquoise:11529966,palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,
rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,
sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,springgreen:65407,steelblue:4620980,tan:13808780,
teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};
Le(he,Ee,{copy(e){return Object.assign(new this.constructor,this,e)},displayable(){return this.rgb().displayable()},hex:gr,formatHex:gr,formatHex8:Eo,formatHsl:Oo,
formatRgb:_r,toString:_r});function gr(){return this.rgb().formatHex()}function Eo(){return this.rgb().formatHex8()}function Oo(){return Rr(this).formatHsl()}function _r(){
return this.rgb().formatRgb()}function Ee(e){var n,t;return e=(e+"").trim().toLowerCase(),(n=Ro.exec(e))?(t=n[1].length,n=parseInt(n[1],16),t===6?yr(n):t===3?new H(
n>>8&15|n>>4&240,n>>4&15|n&240,(n&15)<<4|n&15,1):t===8?vn(n>>24&255,n>>16&255,n>>8&255,(n&255)/255):t===4?vn(n>>12&15|n>>8&240,n>>8&15|n>>4&240,n>>4&15|n&240,((n&
15)<<4|n&15)/255):null):(n=No.exec(e))?new H(n[1],n[2],n[3],1):(n=To.exec(e))?new H(n[1]*255/100,n[2]*255/100,n[3]*255/100,1):(n=Co.exec(e))?vn(n[1],n[2],n[3],n[4]):
(n=$o.exec(e))?vn(n[1]*255/100,n[2]*255/100,n[3]*255/100,n[4]):(n=Ao.exec(e))?wr(n[1],n[2]/100,n[3]/100,1):(n=Lo.exec(e))?wr(n[1],n[2]/100,n[3]/100,n[4]):pr.hasOwnProperty(
e)?yr(pr[e]):e==="transparent"?new H(NaN,NaN,NaN,0):null}function yr(e){return new H(e>>16&255,e>>8&255,e&255,1)}function vn(e,n,t,r){return r<=0&&(e=n=t=NaN),new H(
e,n,t,r)}function ct(e){return e instanceof he||(e=Ee(e)),e?(e=e.rgb(),new H(e.r,e.g,e.b,e.opacity)):new H}function Ve(e,n,t,r){return arguments.length===1?ct(e):
new H(e,n,t,r??1)}function H(e,n,t,r){this.r=+e,this.g=+n,this.b=+t,this.opacity=+r}Le(H,Ve,je(he,{brighter(e){return e=e==null?Ae:Math.pow(Ae,e),new H(this.r*e,
this.g*e,this.b*e,this.opacity)},darker(e){return e=e==null?be:Math.pow(be,e),new H(this.r*e,this.g*e,this.b*e,this.opacity)},rgb(){return this},clamp(){return new H(
_e(this.r),_e(this.g),_e(this.b),kn(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.
opacity&&this.opacity<=1},hex:br,formatHex:br,formatHex8:Po,formatRgb:xr,toString:xr}));function br(){return`#${ge(this.r)}${ge(this.g)}${ge(this.b)}`}function Po(){
return`#${ge(this.r)}${ge(this.g)}${ge(this.b)}${ge((isNaN(this.opacity)?1:this.opacity)*255)}`}function xr(){let e=kn(this.opacity);return`${e===1?"rgb(":"rgba\
("}${_e(this.r)}, ${_e(this.g)}, ${_e(this.b)}${e===1?")":`, ${e})`}`}function kn(e){return isNaN(e)?1:Math.max(0,Math.min(1,e))}function _e(e){return Math.max(
0,Math.min(255,Math.round(e)||0))}function ge(e){return e=_e(e),(e<16?"0":"")+e.toString(16)}function wr(e,n,t,r){return r<=0?e=n=t=NaN:t<=0||t>=1?e=n=NaN:n<=0&&
(e=NaN),new ee(e,n,t,r)}function Rr(e){if(e instanceof ee)return new ee(e.h,e.s,e.l,e.opacity);if(e instanceof he||(e=Ee(e)),!e)return new ee;if(e instanceof ee)
return e;e=e.rgb();var n=e.r/255,t=e.g/255,r=e.b/255,i=Math.min(n,t,r),o=Math.max(n,t,r),s=NaN,u=o-i,c=(o+i)/2;return u?(n===o?s=(t-r)/u+(t<r)*6:t===o?s=(r-n)/u+
2:s=(n-t)/u+4,u/=c<.5?o+i:2-o-i,s*=60):u=c>0&&c<1?0:s,new ee(s,u,c,e.opacity)}function Rn(e,n,t,r){return arguments.length===1?Rr(e):new ee(e,n,t,r??1)}function ee(e,n,t,r){
this.h=+e,this.s=+n,this.l=+t,this.opacity=+r}Le(ee,Rn,je(he,{brighter(e){return e=e==null?Ae:Math.pow(Ae,e),new ee(this.h,this.s,this.l*e,this.opacity)},darker(e){
return e=e==null?be:Math.pow(be,e),new ee(this.h,this.s,this.l*e,this.opacity)},rgb(){var e=this.h%360+(this.h<0)*360,n=isNaN(e)||isNaN(this.s)?0:this.s,t=this.
l,r=t+(t<.5?t:1-t)*n,i=2*t-r;return new H(ot(e>=240?e-240:e+120,i,r),ot(e,i,r),ot(e<120?e+240:e-120,i,r),this.opacity)},clamp(){return new ee(vr(this.h),Mn(this.
s),Mn(this.l),kn(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){
let e=kn(this.opacity);return`${e===1?"hsl(":"hsla("}${vr(this.h)}, ${Mn(this.s)*100}%, ${Mn(this.l)*100}%${e===1?")":`, ${e})`}`}}));function vr(e){return e=(e||
0)%360,e<0?e+360:e}function Mn(e){return Math.max(0,Math.min(1,e||0))}function ot(e,n,t){return(e<60?n+(t-n)*e/60:e<180?t:e<240?n+(t-n)*(240-e)/60:n)*255}var Nr=Math.
PI/180,Tr=180/Math.PI,Sn=18,Cr=.96422,$r=1,Ar=.82521,Lr=4/29,$e=6/29,Er=3*$e*$e,Io=$e*$e*$e;function Or(e){if(e instanceof re)return new re(e.l,e.a,e.b,e.opacity);
if(e instanceof ae)return Ir(e);e instanceof H||(e=ct(e));var n=lt(e.r),t=lt(e.g),r=lt(e.b),i=st((.2225045*n+.7168786*t+.0606169*r)/$r),o,s;return n===t&&t===r?
o=s=i:(o=st((.4360747*n+.3850649*t+.1430804*r)/Cr),s=st((.0139322*n+.0971045*t+.7141733*r)/Ar)),new re(116*i-16,500*(o-i),200*(i-s),e.opacity)}function Pr(e,n,t,r){return arguments.length===1?Or(e):new re(e,n,t,r??1)}function re(e,n,t,r){this.l=+e,this.a=+n,this.b=+t,this.opacity=+r}Le(re,Pr,je(he,{brighter(e){
return new re(this.l+Sn*(e??1),this.a,this.b,this.opacity)},darker(e){return new re(this.l-Sn*(e??1),this.a,this.b,this.opacity)},rgb(){var e=(this.l+16)/116,n=isNaN(
this.a)?e:e+this.a/500,t=isNaN(this.b)?e:e-this.b/200;return n=Cr*at(n),e=$r*at(e),t=Ar*at(t),new H(ut(3.1338561*n-1.6168667*e-.4906146*t),ut(-.9787684*n+1.9161415*
e+.033454*t),ut(.0719453*n-.2289914*e+1.4052427*t),this.opacity)}}));function st(e){return e>Io?Math.pow(e,1/3):e/Er+Lr}function at(e){return e>$e?e*e*e:Er*(e-Lr)}
function ut(e){return 255*(e<=.0031308?12.92*e:1.055*Math.pow(e,1/2.4)-.055)}function lt(e){return(e/=255)<=.04045?e/12.92:Math.pow((e+.055)/1.055,2.4)}function Do(e){
if(e instanceof ae)return new ae(e.h,e.c,e.l,e.opacity);if(e instanceof re||(e=Or(e)),e.a===0&&e.b===0)return new ae(NaN,0<e.l&&e.l<100?0:NaN,e.l,e.opacity);var n=Math.
atan2(e.b,e.a)*Tr;return new ae(n<0?n+360:n,Math.sqrt(e.a*e.a+e.b*e.b),e.l,e.opacity)}function Nn(e,n,t,r){return arguments.length===1?Do(e):new ae(e,n,t,r??1)}function ae(e,n,t,r){this.h=+e,this.c=+n,this.l=+t,this.opacity=+r}function Ir(e){if(isNaN(
e.h))return new re(e.l,0,0,e.opacity);var n=e.h*Nr;return new re(e.l,Math.cos(n)*e.c,Math.sin(n)*e.c,e.opacity)}Le(ae,Nn,je(he,{brighter(e){return new ae(this.h,
this.c,this.l+Sn*(e??1),this.opacity)},darker(e){return new ae(this.h,this.c,this.l-Sn*(e??1),this.opacity)},rgb(){return Ir(this).rgb()}}));var Dr=-.14861,ft=1.78277,
ht=-.29227,Tn=-.90649,Ue=1.97294,Mr=Ue*Tn,kr=Ue*ft,Sr=ft*ht-Tn*Dr;function Fo(e){if(e instanceof ye)return new ye(e.h,e.s,e.l,e.opacity);e instanceof H||(e=ct(e));
var n=e.r/255,t=e.g/255,r=e.b/255,i=(Sr*r+Mr*n-kr*t)/(Sr+Mr-kr),o=r-i,s=(Ue*(t-i)-ht*o)/Tn,u=Math.sqrt(s*s+o*o)/(Ue*i*(1-i)),c=u?Math.atan2(s,o)*Tr-120:NaN;return new ye(
c<0?c+360:c,u,i,e.opacity)}function Cn(e,n,t,r){return arguments.length===1?Fo(e):new ye(e,n,t,r??1)}function ye(e,n,t,r){this.h=+e,this.s=+n,this.l=+t,this.opacity=
+r}Le(ye,Cn,je(he,{brighter(e){return e=e==null?Ae:Math.pow(Ae,e),new ye(this.h,this.s,this.l*e,this.opacity)},darker(e){return e=e==null?be:Math.pow(be,e),new ye(
this.h,this.s,this.l*e,this.opacity)},rgb(){var e=isNaN(this.h)?0:(this.h+120)*Nr,n=+this.l,t=isNaN(this.s)?0:this.s*n*(1-n),r=Math.cos(e),i=Math.sin(e);return new H(
255*(n+t*(Dr*r+ft*i)),255*(n+t*(ht*r+Tn*i)),255*(n+t*(Ue*r)),this.opacity)}}));function zr(e,n,t,r,i){var o=e*e,s=o*e;return((1-3*e+3*o-s)*n+(4-6*o+3*s)*t+(1+3*e+3*o-3*s)*r+s*i)/6}function qo(e){var n=e.length-1;return function(t){var r=t<=
0?t=0:t>=1?(t=1,n-1):Math.floor(t*n),i=e[r],o=e[r+1],s=r>0?e[r-1]:2*i-o,u=r<n-1?e[r+2]:2*o-i;return zr((t-r/n)*n,s,i,o,u)}}function Ho(e){var n=e.length;return function(t){
var r=Math.floor(((t%=1)<0?++t:t)*n),i=e[(r+n-1)%n],o=e[r%n],s=e[(r+1)%n],u=e[(r+2)%n];return zr((t-r/n)*n,i,o,s,u)}}var An=e=>()=>e;function Kr(e,n){return function(t){
return e+t*n}}function zo(e,n,t){return e=Math.pow(e,t),n=Math.pow(n,t)-e,t=1/t,function(r){return Math.pow(e+r*n,t)}}function gt(e,n){var t=n-e;return t?Kr(e,t>
180||t<-180?t-360*Math.round(t/360):t):An(isNaN(e)?n:e)}function Ko(e){return(e=+e)==1?Y:function(n,t){return t-n?zo(n,t,e):An(isNaN(n)?t:n)}}function Y(e,n){var t=n-
e;return t?Kr(e,t):An(isNaN(e)?n:e)}var Fr=(function e(n){var t=Ko(n);function r(i,o){var s=t((i=Ve(i)).r,(o=Ve(o)).r),u=t(i.g,o.g),c=t(i.b,o.b),l=Y(i.opacity,o.
opacity);return function(f){return i.r=s(f),i.g=u(f),i.b=c(f),i.opacity=l(f),i+""}}return r.gamma=e,r})(1);function Wr(e){return function(n){var t=n.length,r=new Array(
t),i=new Array(t),o=new Array(t),s,u;for(s=0;s<t;++s)u=Ve(n[s]),r[s]=u.r||0,i[s]=u.g||0,o[s]=u.b||0;return r=e(r),i=e(i),o=e(o),u.opacity=1,function(c){return u.
r=r(c),u.g=i(c),u.b=o(c),u+""}}}var tu=Wr(qo),ru=Wr(Ho);function Wo(e,n){n||(n=[]);var t=e?Math.min(n.length,e.length):0,r=n.slice(),i;return function(o){for(i=
0;i<t;++i)r[i]=e[i]*(1-o)+n[i]*o;return r}}function Bo(e){return ArrayBuffer.isView(e)&&!(e instanceof DataView)}function Uo(e,n){var t=n?n.length:0,r=e?Math.min(t,e.length):0,i=new Array(r),o=new Array(t),s;for(s=0;s<r;++s)i[s]=Ln(e[s],n[s]);for(;s<t;++s)o[s]=n[s];return function(u){
for(s=0;s<r;++s)o[s]=i[s](u);return o}}function jo(e,n){var t=new Date;return e=+e,n=+n,function(r){return t.setTime(e*(1-r)+n*r),t}}function ne(e,n){return e=+e,
n=+n,function(t){return e*(1-t)+n*t}}function Vo(e,n){var t={},r={},i;(e===null||typeof e!="object")&&(e={}),(n===null||typeof n!="object")&&(n={});for(i in n)i in
e?t[i]=Ln(e[i],n[i]):r[i]=n[i];return function(o){for(i in t)r[i]=t[i](o);return r}}var dt=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,mt=new RegExp(dt.source,
"g");function Go(e){return function(){return e}}function Xo(e){return function(n){return e(n)+""}}function Yo(e,n){var t=dt.lastIndex=mt.lastIndex=0,r,i,o,s=-1,
u=[],c=[];for(e=e+"",n=n+"";(r=dt.exec(e))&&(i=mt.exec(n));)(o=i.index)>t&&(o=n.slice(t,o),u[s]?u[s]+=o:u[++s]=o),(r=r[0])===(i=i[0])?u[s]?u[s]+=i:u[++s]=i:(u[++s]=
null,c.push({i:s,x:ne(r,i)})),t=mt.lastIndex;return t<n.length&&(o=n.slice(t),u[s]?u[s]+=o:u[++s]=o),u.length<2?c[0]?Xo(c[0].x):Go(n):(n=c.length,function(l){for(var f=0,
h;f<n;++f)u[(h=c[f]).i]=h.x(l);return u.join("")})}function Ln(e,n){var t=typeof n,r;return n==null||t==="boolean"?An(n):(t==="number"?ne:t==="string"?(r=Ee(n))?
(n=r,Fr):Yo:n instanceof Ee?Fr:n instanceof Date?jo:Bo(n)?Wo:Array.isArray(n)?Uo:typeof n.valueOf!="function"&&typeof n.toString!="function"||isNaN(n)?Vo:ne)(e,
n)}function Br(e,n){return e=+e,n=+n,function(t){return Math.round(e*(1-t)+n*t)}}var qr=180/Math.PI,pt={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};
function Ur(e,n,t,r,i,o){var s,u,c;return(s=Math.sqrt(e*e+n*n))&&(e/=s,n/=s),(c=e*t+n*r)&&(t-=e*c,r-=n*c),(u=Math.sqrt(t*t+r*r))&&(t/=u,r/=u,c/=u),e*r<n*t&&(e=-e,
n=-n,c=-c,s=-s),{translateX:i,translateY:o,rotate:Math.atan2(n,e)*qr,skewX:Math.atan(c)*qr,scaleX:s,scaleY:u}}var $n;function Qo(e){let n=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(e+"");return n.isIdentity?pt:Ur(n.a,n.b,n.c,n.d,n.e,n.f)}function Zo(e){return e==null||($n||($n=document.createElementNS(
"http://www.w3.org/2000/svg","g")),$n.setAttribute("transform",e),!(e=$n.transform.baseVal.consolidate()))?pt:(e=e.matrix,Ur(e.a,e.b,e.c,e.d,e.e,e.f))}function jr(e,n,t,r){
function i(l){return l.length?l.pop()+" ":""}function o(l,f,h,m,d,g){if(l!==h||f!==m){var _=d.push("translate(",null,n,null,t);g.push({i:_-4,x:ne(l,h)},{i:_-2,x:ne(
f,m)})}else(h||m)&&d.push("translate("+h+n+m+t)}function s(l,f,h,m){l!==f?(l-f>180?f+=360:f-l>180&&(l+=360),m.push({i:h.push(i(h)+"rotate(",null,r)-2,x:ne(l,f)})):
f&&h.push(i(h)+"rotate("+f+r)}function u(l,f,h,m){l!==f?m.push({i:h.push(i(h)+"skewX(",null,r)-2,x:ne(l,f)}):f&&h.push(i(h)+"skewX("+f+r)}function c(l,f,h,m,d,g){
if(l!==h||f!==m){var _=d.push(i(d)+"scale(",null,",",null,")");g.push({i:_-4,x:ne(l,h)},{i:_-2,x:ne(f,m)})}else(h!==1||m!==1)&&d.push(i(d)+"scale("+h+","+m+")")}
return function(l,f){var h=[],m=[];return l=e(l),f=e(f),o(l.translateX,l.translateY,f.translateX,f.translateY,h,m),s(l.rotate,f.rotate,h,m),u(l.skewX,f.skewX,h,
m),c(l.scaleX,l.scaleY,f.scaleX,f.scaleY,h,m),l=f=null,function(d){for(var g=-1,_=m.length,y;++g<_;)h[(y=m[g]).i]=y.x(d);return h.join("")}}}var iu=jr(Qo,"px, ",
"px)","deg)"),ou=jr(Zo,", ",")",")"),Jo=1e-12;function Hr(e){return((e=Math.exp(e))+1/e)/2}function es(e){return((e=Math.exp(e))-1/e)/2}function ns(e){return((e=
Math.exp(2*e))-1)/(e+1)}var su=(function e(n,t,r){function i(o,s){var u=o[0],c=o[1],l=o[2],f=s[0],h=s[1],m=s[2],d=f-u,g=h-c,_=d*d+g*g,y,x;if(_<Jo)x=Math.log(m/l)/
n,y=function(E){return[u+E*d,c+E*g,l*Math.exp(n*E*x)]};else{var p=Math.sqrt(_),b=(m*m-l*l+r*_)/(2*l*t*p),w=(m*m-l*l-r*_)/(2*m*t*p),T=Math.log(Math.sqrt(b*b+1)-b),
S=Math.log(Math.sqrt(w*w+1)-w);x=(S-T)/n,y=function(E){var N=E*x,I=Hr(T),R=l/(t*p)*(I*ns(n*N+T)-es(T));return[u+R*d,c+R*g,l*I/Hr(n*N+T)]}}return y.duration=Math.
abs(x)*1e3*n/Math.SQRT2,y}return i.rho=function(o){var s=Math.max(.001,+o),u=s*s,c=u*u;return e(s,u,c)},i})(Math.SQRT2,2,4);function Vr(e){return function(n,t){
var r=e((n=Rn(n)).h,(t=Rn(t)).h),i=Y(n.s,t.s),o=Y(n.l,t.l),s=Y(n.opacity,t.opacity);return function(u){return n.h=r(u),n.s=i(u),n.l=o(u),n.opacity=s(u),n+""}}}var au=Vr(
gt),uu=Vr(Y);function Gr(e){return function(n,t){var r=e((n=Nn(n)).h,(t=Nn(t)).h),i=Y(n.c,t.c),o=Y(n.l,t.l),s=Y(n.opacity,t.opacity);return function(u){return n.h=r(u),n.c=i(
u),n.l=o(u),n.opacity=s(u),n+""}}}var lu=Gr(gt),cu=Gr(Y);function Xr(e){return(function n(t){t=+t;function r(i,o){var s=e((i=Cn(i)).h,(o=Cn(o)).h),u=Y(i.s,o.s),
c=Y(i.l,o.l),l=Y(i.opacity,o.opacity);return function(f){return i.h=s(f),i.s=u(f),i.l=c(Math.pow(f,t)),i.opacity=l(f),i+""}}return r.gamma=n,r})(1)}var fu=Xr(gt),
hu=Xr(Y);function ts(e){return Math.abs(e=Math.round(e))>=1e21?e.toLocaleString("en").replace(/,/g,""):e.toString(10)}function On(e,n){if(!isFinite(e)||e===0)return null;
var t=(e=n?e.toExponential(n-1):e.toExponential()).indexOf("e"),r=e.slice(0,t);return[r.length>1?r[0]+r.slice(2):r,+e.slice(t+1)]}function Oe(e){return e=On(Math.
abs(e)),e?e[1]:NaN}function rs(e,n){return function(t,r){for(var i=t.length,o=[],s=0,u=e[0],c=0;i>0&&u>0&&(c+u+1>r&&(u=Math.max(1,r-c)),o.push(t.substring(i-=u,
i+u)),!((c+=u+1)>r));)u=e[s=(s+1)%e.length];return o.reverse().join(n)}}function is(e){return function(n){return n.replace(/[0-9]/g,function(t){return e[+t]})}}
var os=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Pe(e){if(!(n=os.exec(e)))throw new Error("invalid format: "+e);var n;
return new _t({fill:n[1],align:n[2],sign:n[3],symbol:n[4],zero:n[5],width:n[6],comma:n[7],precision:n[8]&&n[8].slice(1),trim:n[9],type:n[10]})}Pe.prototype=_t.prototype;
function _t(e){this.fill=e.fill===void 0?" ":e.fill+"",this.align=e.align===void 0?">":e.align+"",this.sign=e.sign===void 0?"-":e.sign+"",this.symbol=e.symbol===
void 0?"":e.symbol+"",this.zero=!!e.zero,this.width=e.width===void 0?void 0:+e.width,this.comma=!!e.comma,this.precision=e.precision===void 0?void 0:+e.precision,
this.trim=!!e.trim,this.type=e.type===void 0?"":e.type+""}_t.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+
(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};
function ss(e){e:for(var n=e.length,t=1,r=-1,i;t<n;++t)switch(e[t]){case".":r=i=t;break;case"0":r===0&&(r=t),i=t;break;default:if(!+e[t])break e;r>0&&(r=0);break}
return r>0?e.slice(0,r)+e.slice(i+1):e}var Pn;function as(e,n){var t=On(e,n);if(!t)return Pn=void 0,e.toPrecision(n);var r=t[0],i=t[1],o=i-(Pn=Math.max(-8,Math.
min(8,Math.floor(i/3)))*3)+1,s=r.length;return o===s?r:o>s?r+new Array(o-s+1).join("0"):o>0?r.slice(0,o)+"."+r.slice(o):"0."+new Array(1-o).join("0")+On(e,Math.
max(0,n+o-1))[0]}function Yr(e,n){var t=On(e,n);if(!t)return e+"";var r=t[0],i=t[1];return i<0?"0."+new Array(-i).join("0")+r:r.length>i+1?r.slice(0,i+1)+"."+r.
slice(i+1):r+new Array(i-r.length+2).join("0")}var Qr={"%":(e,n)=>(e*100).toFixed(n),b:e=>Math.round(e).toString(2),c:e=>e+"",d:ts,e:(e,n)=>e.toExponential(n),f:(e,n)=>e.
toFixed(n),g:(e,n)=>e.toPrecision(n),o:e=>Math.round(e).toString(8),p:(e,n)=>Yr(e*100,n),r:Yr,s:as,X:e=>Math.round(e).toString(16).toUpperCase(),x:e=>Math.round(
e).toString(16)};function Zr(e){return e}var Jr=Array.prototype.map,ei=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function us(e){var n=e.
grouping===void 0||e.thousands===void 0?Zr:rs(Jr.call(e.grouping,Number),e.thousands+""),t=e.currency===void 0?"":e.currency[0]+"",r=e.currency===void 0?"":e.currency[1]+
"",i=e.decimal===void 0?".":e.decimal+"",o=e.numerals===void 0?Zr:is(Jr.call(e.numerals,String)),s=e.percent===void 0?"%":e.percent+"",u=e.minus===void 0?"\u2212":
e.minus+"",c=e.nan===void 0?"NaN":e.nan+"";function l(h,m){h=Pe(h);var d=h.fill,g=h.align,_=h.sign,y=h.symbol,x=h.zero,p=h.width,b=h.comma,w=h.precision,T=h.trim,
S=h.type;S==="n"?(b=!0,S="g"):Qr[S]||(w===void 0&&(w=12),T=!0,S="g"),(x||d==="0"&&g==="=")&&(x=!0,d="0",g="=");var E=(m&&m.prefix!==void 0?m.prefix:"")+(y==="$"?
t:y==="#"&&/[boxX]/.test(S)?"0"+S.toLowerCase():""),N=(y==="$"?r:/[%p]/.test(S)?s:"")+(m&&m.suffix!==void 0?m.suffix:""),I=Qr[S],R=/[defgprs%]/.test(S);w=w===void 0?
6:/[gprs]/.test(S)?Math.max(1,Math.min(21,w)):Math.max(0,Math.min(20,w));function P(k){var O=E,B=N,we,$t,Qe;if(S==="c")B=I(k)+B,k="";else{k=+k;var Ze=k<0||1/k<0;
if(k=isNaN(k)?c:I(Math.abs(k),w),T&&(k=ss(k)),Ze&&+k==0&&_!=="+"&&(Ze=!1),O=(Ze?_==="("?_:u:_==="-"||_==="("?"":_)+O,B=(S==="s"&&!isNaN(k)&&Pn!==void 0?ei[8+Pn/
3]:"")+B+(Ze&&_==="("?")":""),R){for(we=-1,$t=k.length;++we<$t;)if(Qe=k.charCodeAt(we),48>Qe||Qe>57){B=(Qe===46?i+k.slice(we+1):k.slice(we))+B,k=k.slice(0,we);break}}}
b&&!x&&(k=n(k,1/0));var Je=O.length+k.length+B.length,ie=Je<p?new Array(p-Je+1).join(d):"";switch(b&&x&&(k=n(ie+k,ie.length?p-B.length:1/0),ie=""),g){case"<":k=
O+k+B+ie;break;case"=":k=O+ie+k+B;break;case"^":k=ie.slice(0,Je=ie.length>>1)+O+k+B+ie.slice(Je);break;default:k=ie+O+k+B;break}return o(k)}return P.toString=function(){
return h+""},P}function f(h,m){var d=Math.max(-8,Math.min(8,Math.floor(Oe(m)/3)))*3,g=Math.pow(10,-d),_=l((h=Pe(h),h.type="f",h),{suffix:ei[8+d/3]});return function(y){
return _(g*y)}}return{format:l,formatPrefix:f}}var En,In,yt;ls({thousands:",",grouping:[3],currency:["$",""]});function ls(e){return En=us(e),In=En.format,yt=En.
formatPrefix,En}function ni(e){return Math.max(0,-Oe(Math.abs(e)))}function ti(e,n){return Math.max(0,Math.max(-8,Math.min(8,Math.floor(Oe(n)/3)))*3-Oe(Math.abs(
e)))}function ri(e,n){return e=Math.abs(e),n=Math.abs(n)-e,Math.max(0,Oe(n)-Oe(e))+1}function ui(e,n){switch(arguments.length){case 0:break;case 1:this.range(e);break;default:this.range(n).domain(e);break}return this}function cs(e){return function(){return e}}function fs(e){return+e}var ii=[0,1];function Ie(e){return e}function bt(e,n){return(n-=e=+e)?function(t){return(t-e)/
n}:cs(isNaN(n)?NaN:.5)}function hs(e,n){var t;return e>n&&(t=e,e=n,n=t),function(r){return Math.max(e,Math.min(n,r))}}function ms(e,n,t){var r=e[0],i=e[1],o=n[0],
s=n[1];return i<r?(r=bt(i,r),o=t(s,o)):(r=bt(r,i),o=t(o,s)),function(u){return o(r(u))}}function ds(e,n,t){var r=Math.min(e.length,n.length)-1,i=new Array(r),o=new Array(
r),s=-1;for(e[r]<e[0]&&(e=e.slice().reverse(),n=n.slice().reverse());++s<r;)i[s]=bt(e[s],e[s+1]),o[s]=t(n[s],n[s+1]);return function(u){var c=fr(e,u,1,r)-1;return o[c](
i[c](u))}}function li(e,n){return n.domain(e.domain()).range(e.range()).interpolate(e.interpolate()).clamp(e.clamp()).unknown(e.unknown())}function ci(){var e=ii,
n=ii,t=Ln,r,i,o,s=Ie,u,c,l;function f(){var m=Math.min(e.length,n.length);return s!==Ie&&(s=hs(e[0],e[m-1])),u=m>2?ds:ms,c=l=null,h}function h(m){return m==null||
isNaN(m=+m)?o:(c||(c=u(e.map(r),n,t)))(r(s(m)))}return h.invert=function(m){return s(i((l||(l=u(n,e.map(r),ne)))(m)))},h.domain=function(m){return arguments.length?
(e=Array.from(m,fs),f()):e.slice()},h.range=function(m){return arguments.length?(n=Array.from(m),f()):n.slice()},h.rangeRound=function(m){return n=Array.from(m),
t=Br,f()},h.clamp=function(m){return arguments.length?(s=m?!0:Ie,f()):s!==Ie},h.interpolate=function(m){return arguments.length?(t=m,f()):t},h.unknown=function(m){
return arguments.length?(o=m,h):o},function(m,d){return r=m,i=d,f()}}function ps(){return ci()(Ie,Ie)}function gs(e,n,t,r){var i=dr(e,n,t),o;switch(r=Pe(r??",f"),
r.type){case"s":{var s=Math.max(Math.abs(e),Math.abs(n));return r.precision==null&&!isNaN(o=ti(i,s))&&(r.precision=o),yt(r,s)}case"":case"e":case"g":case"p":case"\
r":{r.precision==null&&!isNaN(o=ri(i,Math.max(Math.abs(e),Math.abs(n))))&&(r.precision=o-(r.type==="e"));break}case"f":case"%":{r.precision==null&&!isNaN(o=ni(i))&&
(r.precision=o-(r.type==="%")*2);break}}return In(r)}function _s(e){var n=e.domain;return e.ticks=function(t){var r=n();return wn(r[0],r[r.length-1],t??10)},e.tickFormat=
function(t,r){var i=n();return gs(i[0],i[i.length-1],t??10,r)},e.nice=function(t){t==null&&(t=10);var r=n(),i=0,o=r.length-1,s=r[i],u=r[o],c,l,f=10;for(u<s&&(l=
s,s=u,u=l,l=i,i=o,o=l);f-- >0;){if(l=xn(s,u,t),l===c)return r[i]=s,r[o]=u,n(r);if(l>0)s=Math.floor(s/l)*l,u=Math.ceil(u/l)*l;else if(l<0)s=Math.ceil(s*l)/l,u=Math.
floor(u*l)/l;else break;c=l}return e},e}function J(){var e=ps();return e.copy=function(){return li(e,J())},ui.apply(e,arguments),_s(e)}function ys(e,n){e=e.slice();var t=0,r=e.length-1,i=e[t],o=e[r],s;return o<i&&(s=t,t=r,r=s,s=i,i=o,o=s),e[t]=n.floor(i),e[r]=n.ceil(o),e}function oi(e){return Math.
log(e)}function si(e){return Math.exp(e)}function bs(e){return-Math.log(-e)}function xs(e){return-Math.exp(-e)}function ws(e){return isFinite(e)?+("1e"+e):e<0?0:
e}function vs(e){return e===10?ws:e===Math.E?Math.exp:n=>Math.pow(e,n)}function Ms(e){return e===Math.E?Math.log:e===10&&Math.log10||e===2&&Math.log2||(e=Math.log(
e),n=>Math.log(n)/e)}function ai(e){return(n,t)=>-e(-n,t)}function ks(e){let n=e(oi,si),t=n.domain,r=10,i,o;function s(){return i=Ms(r),o=vs(r),t()[0]<0?(i=ai(i),
o=ai(o),e(bs,xs)):e(oi,si),n}return n.base=function(u){return arguments.length?(r=+u,s()):r},n.domain=function(u){return arguments.length?(t(u),s()):t()},n.ticks=
u=>{let c=t(),l=c[0],f=c[c.length-1],h=f<l;h&&([l,f]=[f,l]);let m=i(l),d=i(f),g,_,y=u==null?10:+u,x=[];if(!(r%1)&&d-m<y){if(m=Math.floor(m),d=Math.ceil(d),l>0){
for(;m<=d;++m)for(g=1;g<r;++g)if(_=m<0?g/o(-m):g*o(m),!(_<l)){if(_>f)break;x.push(_)}}else for(;m<=d;++m)for(g=r-1;g>=1;--g)if(_=m>0?g/o(-m):g*o(m),!(_<l)){if(_>
f)break;x.push(_)}x.length*2<y&&(x=wn(l,f,y))}else x=wn(m,d,Math.min(d-m,y)).map(o);return h?x.reverse():x},n.tickFormat=(u,c)=>{if(u==null&&(u=10),c==null&&(c=
r===10?"s":","),typeof c!="function"&&(!(r%1)&&(c=Pe(c)).precision==null&&(c.trim=!0),c=In(c)),u===1/0)return c;let l=Math.max(1,r*u/n.ticks().length);return f=>{
let h=f/o(Math.round(i(f)));return h*r<r-.5&&(h*=r),h<=l?c(f):""}},n.nice=()=>t(ys(t(),{floor:u=>o(Math.floor(i(u))),ceil:u=>o(Math.ceil(i(u)))})),n}function Dn(){
let e=ks(ci()).domain([1,10]);return e.copy=()=>li(e,Dn()).base(e.base()),ui.apply(e,arguments),e}function fi({curve:{resource:e,current:n,points:t}}){let[r,i,o,s]=[40,330,15,125],u=t[t.length-1][0],c=J([0,u],[r,i]),l=J([0,100],[s,o]),f=t.find(([h])=>h===n)?.[1]??
0;return a("svg",{viewBox:"0 0 340 160",role:"img","aria-label":`Occupancy against ${e}`,children:[[0,50,100].map(h=>a(M,{children:[a("path",{class:"axis",d:`M${r}\
 ${l(h)}H${i}`}),a("text",{x:r-5,y:l(h)+4,"text-anchor":"end",children:[h,"%"]})]})),a("polyline",{class:"line",points:t.map(([h,m])=>`${c(h)},${l(m)}`).join(" ")}),
a("circle",{class:"point",cx:c(n),cy:l(f),r:5}),a("text",{x:r,y:s+15,children:"0"}),a("text",{x:i,y:s+15,"text-anchor":"end",children:L(u)}),a("text",{class:"st\
rong",x:(r+i)/2,y:s+29,"text-anchor":"middle",children:[e,": now ",L(n)]})]})}function De(e){return`hsl(${(220+137*e)%360} 55% 30%)`}function hi([e,n]){let t=Math.ceil(Math.log10(e)),r=Math.ceil(Math.log10(n/e)/7);return Array.from({length:Math.floor((Math.log10(n)-t)/r)+1},(i,o)=>10**(t+o*r))}
function mi({name:e,width:n,height:t,peaks:r,bandwidths:i,points:o,children:s}){let[u,c,l,f]=[84,n-12,16,t-38],h=Math.max(...r.map(({value:b})=>b)),m=Math.max(...i.
map(({value:b})=>b)),d=i.flatMap(b=>r.map(w=>w.value/b.value)),g=[...d,...o.map(([b])=>b)],_=Math.min(h/100,...o.map(([,b])=>b/2)),y=Dn([Math.min(...g.map(b=>b/
4),Math.min(...d)/40),6*Math.max(...g)],[u,c]),x=Dn([_,1.5*h],[f,l]),p=180/Math.PI*Math.atan2(x(10)-x(1),y(10)-y(1));return a("svg",{viewBox:`0 0 ${n} ${t}`,role:"\
group","aria-label":e,children:[hi(y.domain()).map(b=>a(M,{children:[a("path",{class:"axis",d:`M${y(b)} ${l}V${f}`}),a("text",{x:y(b),y:f+15,"text-anchor":"midd\
le",children:G(b,"")})]})),hi(x.domain()).map(b=>a(M,{children:[a("path",{class:"axis",d:`M${u} ${x(b)}H${c}`}),a("text",{x:u-5,y:x(b)+4,"text-anchor":"end",children:G(
b,"FLOP/s")})]})),a("text",{x:(u+c)/2,y:t-6,"text-anchor":"middle",children:"FLOP for each byte"}),i.map(({name:b,value:w,isMeasured:T})=>{let S=Math.max(y.domain()[0],
_/w);return a(M,{children:[a("path",{class:T?"line measured":"line",d:`M${y(S)} ${x(S*w)}L${y(h/w)} ${x(h)}`}),!T&&a("text",{class:"roof",transform:`translate(${y(
S)} ${x(S*w)}) rotate(${p})`,x:14,y:-5,children:[b," ",G(w,"B/s")]})]})}),s({x:y,y:x,left:u,bottom:f}),r.map(({name:b,value:w,isMeasured:T})=>a(M,{children:[a("\
path",{class:T?"line measured":"line",d:`M${y(w/m)} ${x(w)}H${c}`}),a("text",{class:"roof",x:c,y:x(w)+(T?13:-5),"text-anchor":"end",children:[b," ",G(w,"FLOP/s")]})]}))]})}
function di({roofline:{name:e,rate:n,peak:t,calibrated:r,levels:i}}){let o=[{name:`${e} peak`,value:t}];r>0&&o.push({name:"calibrated (dashed)",value:r,isMeasured:!0});
let s=i.flatMap(u=>[{name:u.name,value:u.bandwidth},...u.calibrated>0?[{name:u.name,value:u.calibrated,isMeasured:!0}]:[]]);return a(mi,{name:`${e} roofline`,width:460,
height:260,peaks:o,bandwidths:s,points:i.map(({intensity:u})=>[u,n]),children:({x:u,y:c,bottom:l})=>i.map(({name:f,intensity:h},m)=>a(M,{children:[a("circle",{class:"\
point",cx:u(h),cy:c(n),r:5}),a("text",{class:"strong",x:u(h),y:c(n)+(c(n)>l-50?-10-12*m:18+12*m),"text-anchor":"middle",children:["at ",f]})]}))})}function pi({
roofline:{bandwidth:e,peaks:n,points:t}}){let i=Math.max(...Object.values(n))/1e4,o=t.slice(0,1e3),s=o.filter(([,,c])=>c>=i),u=[o.length>s.length&&`${L(o.length-
s.length)} that do next to no arithmetic lie on the bottom edge, as far right of the roof as their bandwidth is below it.`,v.kinds.length>t.length&&`${L(v.kinds.
length-t.length)} have no counters, and so no place.`,t.length>o.length&&`Only the largest ${L(1e3)} are drawn.`];return a(M,{children:[a(mi,{name:"Roofline of \
all kernels",width:900,height:380,bandwidths:[{name:"DRAM",value:e}],peaks:Object.entries(n).map(([c,l])=>({name:c,value:l})),points:[...s.map(([,,c,l])=>[c/l,c]),
[i/e,i]],children:({x:c,y:l})=>o.map(([f,h,m,d])=>{let{name:g,share:_,ns:y}=v.kinds[f],x=Math.max(m,i),p=`${g}: ${V(y)}, ${G(m,"FLOP/s")} ${h}, ${G(d,"B/s")}`;return a(
"a",{href:C.kernel(f),"aria-label":p,children:a("circle",{class:"kind",cx:Math.min(c(x/d),888),cy:l(x),r:3+26*Math.sqrt(_),fill:De(f),children:a("title",{children:p})})})})}),
a("p",{class:"soft",children:["Each circle is a kind of launch, sized by its time. ",u.filter(Boolean).join(" ")]})]})}var xt=([,,,,e])=>e,gi=([,,,,,,e])=>e,Ss=[{head:"Samples",value:([,,,e])=>e,isShare:!0},{head:"Blame",value:xt,isShare:!0},{head:"Executed",value:gi},{head:"Thr\
eads",value:e=>e[7],text:e=>(e[7]/gi(e)).toFixed(1)},{head:"Global sectors",value:e=>e[8],ideal:e=>e[9]},{head:"Local sectors",value:e=>e[10]},{head:"Shared wav\
efronts",value:e=>e[11],ideal:e=>e[12]}];function Rs({column:e,row:n}){let t=e.value(n);if(t===0)return a("td",{class:"number"});if(e.isShare)return a("td",{class:"\
number",style:{background:`rgb(var(--heat) / ${Math.min(.45,t)})`},children:K(t)});let r=e.ideal?.(n)??0;return a("td",{class:"number",children:[e.text?.(n)??L(
t),r>0&&a("div",{class:t>=1.5*r?"WRN":"soft",children:["ideal ",L(r)]})]})}function _i({title:e,kind:n,rows:t,isMarked:r,target:i}){let o=Z(null);z(()=>{let l=o.
current?.querySelector(".target");l&&o.current&&(o.current.scrollTop=l.offsetTop-o.current.clientHeight/3),yn(l)},[i,t.length]);let s=Ss.filter(l=>t.some(f=>l.value(
f)>0)),u=t.some(([l])=>l!==""),c=t.some(([,l])=>l!==null);return a("div",{class:"scroll code",ref:o,tabIndex:0,role:"group","aria-label":e,children:a("table",{children:[
a("thead",{children:a("tr",{children:[c&&a("th",{children:"Address"}),u&&a("th",{children:"Line"}),a("th",{class:"text",children:e}),s.map(({head:l})=>a("th",{class:"\
number",children:l}))]})}),a("tbody",{children:t.map(l=>{let[f,h,m,,,d]=l;return a("tr",{class:`${r(l)?"chosen":""} ${l===i?"target":""}`,children:[h!==null&&a(
"td",{children:a("a",{href:C.instruction(n,h),children:dn(h)})}),u&&a("td",{class:"place",children:h===null?a("a",{href:C.sourceLine(n,f),children:f}):f}),a("td",
{class:"text",children:[m,l===i&&d&&a("div",{class:"soft",children:["Warps here were ",d]})]}),s.map(g=>a(Rs,{column:g,row:l}))]})})})]})})}function yi(e){return e.
reduce((n,t)=>!n||xt(t)>xt(n)?t:n,void 0)}function bi({kind:e,code:n,route:t,suspects:r}){let[o,s]=U(!1),u=Re(t,t.part!==""),c=([,x])=>x!==null&&r.includes(x),l=n.
instructions.filter(([x])=>t.part!=="line"||x===t.value),f=t.part==="at"?n.instructions.find(([,x])=>x===Number(t.value)):l.find(([,x])=>x===Number(t.settings.at??
r[0]))??l.find(c)??yi(l),h=t.part==="line"?t.value:f?.[0]??yi(n.lines)?.[0]??"",m=n.lines.find(([x])=>x===h),d=x=>x===f||h!==""&&x[0]===h,g=f?n.instructions.indexOf(
f):0,_=Math.max(0,g-600/2),y=o?n.instructions:n.instructions.slice(_,_+600);return a("section",{"aria-label":"Source and SASS",ref:u,tabIndex:-1,children:[a("h2",
{children:"Source and SASS"}),a(W,{texts:n.caveats}),t.part!==""&&!m&&!f&&a("p",{class:"WRN",role:"alert",children:"This page does not have that place in the co\
de."}),n.lines.length>0&&a(_i,{title:"Source",kind:e,rows:n.lines,isMarked:d,target:m}),y.length>0&&a(_i,{title:"SASS",kind:e,rows:y,isMarked:d,target:f}),y.length<
n.instructions.length&&a("button",{type:"button",onClick:()=>s(!0),children:["Show all ",L(n.instructions.length)," instructions"]})]})}var Fn=100,vi=[["Kernel","name"],["Share","share"],["Time","ns"],["Count","count"],["Verdict","verdict"]];function xi(e){return e!=="name"&&e!=="verdict"}var wt;
function Ns(){if(wt)return wt;let e=v.kinds.map(({name:n,signature:t,shape:r,work:i,verdict:o,rules:s},u)=>[n,t,r,i,o,...s,...mn(u)?.findings.map(({message:c})=>c)??
[]]);for(let{place:n,kinds:t}of v.lines)for(let[r]of t)e[r].push(n);return wt=e.map(n=>n.join(" ").toLowerCase())}function Ts(e,n,t){let r=e.toLowerCase().split(
/\s+/).filter(Boolean),i=[...v.kinds.keys()].filter(u=>r.every(c=>Ns()[u].includes(c))),o=u=>n==="share"?-u:v.kinds[u][n],s=(u,c)=>+(o(u)>o(c))-+(o(u)<o(c));return i.
sort((u,c)=>t?s(c,u):s(u,c))}function wi({settings:e}){return[vi.find(([,t])=>t===e.sort)?.[1]??"share",e.order!=="ascending"]}function Cs({number:e,isChosen:n}){
let t=v.kinds[e];return a("tr",{class:n?"chosen":"",onClick:i=>{i.target.closest("a")||ce(C.kernel(e))},children:[a("td",{class:"words",children:[a("b",{children:a(
Se,{kind:e})}),a("div",{class:"soft",children:[[t.name.includes(t.work)?"":t.work,t.shape].filter(Boolean).join(" \xB7 "),t.line>=0&&a(M,{children:[" \xB7 ",a(X,
{line:t.line})]})]})]}),a("td",{class:"number",children:[K(t.share),a(oe,{share:t.share})]}),a("td",{class:"number",children:V(t.ns)}),a("td",{class:"number",children:L(
t.count)}),a("td",{class:"words",children:[t.rules.length>0&&a(ke,{rule:t.rules[0]})," ",t.verdict]})]})}function Mi({chosen:e,route:n}){let[t,r]=U(n.settings.search??
""),[[i,o],s]=U(wi(n));z(()=>{n.scrolled===null&&!["search","sort","order"].some(N=>N in n.settings)||(r(n.settings.search??""),s(wi(n)))},[n]),Me(n,{search:t,sort:i===
"share"?"":i,order:o?"":"ascending"});let u=j(()=>Ts(t,i,o),[t,i,o]),c=()=>Math.max(0,Math.floor(u.indexOf(e)/Fn)),[l,f]=U(c),h=Z(null),m=Z(null),d=Z(-1),g=Z(!1);
z(()=>{g.current=!1},[n]);let _=N=>{f(N),m.current?.scrollTo(0,0)};z(()=>{if(d.current!==e){if(l!==c())return f(c());d.current=e,yn(m.current?.querySelector(".c\
hosen"))}});let y=N=>{g.current=!1,ce(C.kernel(N))};hn(()=>{let N=I=>{if(I.target===h.current||I.ctrlKey||I.metaKey||I.altKey)return;I.key==="/"&&(I.preventDefault(),
h.current?.focus());let R=g.current?-1:u.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1]??e)),P={j:R+1,k:R-1}[I.key]??-1;P>=0&&P<u.length&&y(u[P])};return addEventListener(
"keydown",N),()=>removeEventListener("keydown",N)},[u,e]);let x=()=>{g.current=!0,_(0)},p=N=>{r(N),x()},b=N=>{N.key!=="Enter"&&N.key!=="Escape"||(N.key==="Escap\
e"?p(""):u.length>0&&y(u[0]),m.current?.focus({preventScroll:!0}))},w=N=>{s([N,N===i?!o:xi(N)]),x()},T=l*Fn,S=u.slice(T,T+Fn),E=u.length>Fn;return a($,{title:"K\
ernels",children:[a("div",{class:"tools",children:[a("input",{ref:h,type:"search",placeholder:"Search names, lines and findings","aria-label":"Search",value:t,onInput:N=>p(
N.currentTarget.value),onKeyDown:b}),a("span",{class:"soft",role:"status",children:[E&&`${L(T+1)} to ${L(T+S.length)} of `,L(u.length),t&&` of ${L(v.kinds.length)}`,
" kinds of launch."]}),E&&a("button",{type:"button",disabled:l===0,onClick:()=>_(l-1),children:"Earlier"}),E&&a("button",{type:"button",disabled:T+S.length===u.
length,onClick:()=>_(l+1),children:"Later"}),a("span",{class:"soft",children:"Keys: / searches, j and k move."})]}),a("div",{class:"scroll kernels",ref:m,tabIndex:0,
role:"group","aria-label":"Kinds of launch",children:a("table",{children:[a("thead",{children:a("tr",{children:vi.map(([N,I])=>a("th",{class:xi(I)?"number":"wor\
ds","aria-sort":I!==i?"none":o?"descending":"ascending",children:a("button",{type:"button",onClick:()=>w(I),children:N})}))})}),a("tbody",{children:S.map(N=>a(Cs,
{number:N,isChosen:N===e},N))})]})})]})}function $s({kind:e,finding:n}){let{rule:t,tag:r,gain:i,places:o,offset:s}=n;return a("div",{class:"finding",children:[a("div",{class:`gain ${r}`,children:i!==null&&
a(M,{children:[Math.round(100*i),"%",a("small",{children:n.isLocal?"est. local gain":"est. time saved"})]})}),a("div",{children:[a("div",{class:"tools",children:[
a("span",{class:`tag ${r}`,children:t}),o.map(u=>a("a",{class:"code",href:C.sourceLine(e,u,s),children:u})),s!==null&&a("a",{class:"code",href:C.instruction(e,s),
children:dn(s)})]}),a("p",{children:n.message})]})]})}function As({detail:e}){let{units:n,sampledStalls:t,countedStalls:r,memory:i,rooflines:o}=e;return a("div",
{class:"cards",children:[n.length>0&&a($,{title:"Throughput, as a share of peak",children:a(gn,{shares:n})}),t.length>0&&a($,{title:"Warp time, from PC samples",
children:a(gn,{shares:t})}),r.length>0&&a($,{title:"Warp time, from counters",children:[a(gn,{shares:r}),t.length>0&&a("p",{class:"soft",children:"Samples and c\
ounters come from different runs of the kernel, and only samples show what a wait was for."})]}),i&&a($,{title:"Memory",children:a(ur,{figures:i})}),o.map(s=>a(
$,{title:`${s.name} roofline: ${G(s.rate,"FLOP/s")}`,children:a(di,{roofline:s})}))]})}function ki({number:e,detail:n}){let t=v.kinds[e];return a("section",{"ar\
ia-label":"The kernel",id:"detail",children:[a("h2",{class:"name",children:t.name}),a("p",{class:"soft",children:[[t.shape,t.work,`${V(t.ns)} in all (${K(t.share)}\
)`,`count: ${L(t.count)}`].filter(Boolean).join(" \xB7 "),n&&` \xB7 the figures are of launch ${n.launch}`]}),a("div",{class:"tools",children:[t.line>=0&&a("spa\
n",{children:["Called from ",a(X,{line:t.line})]}),v.timeline&&a("a",{href:C.timeline("kernel",e),children:"Its launches on the timeline"})]}),a("p",{class:"ver\
dict",children:t.verdict}),n&&n.floor.length>0&&a("p",{children:n.floor.join(" ")}),!n&&a("p",{class:"soft",children:"To keep this file small, only the larger k\
ernels have details. For this one, write the page again with -k and its name."}),n?.missing&&a("p",{class:"WRN",children:["Counters are missing: ",n.missing,"."]}),
a(W,{texts:n?.remarks??[]}),n?.findings.map(r=>a($s,{kind:e,finding:r}))]})}function Ls({number:e,route:n}){let t=j(()=>mn(e),[e]);if(!t)return a(ki,{number:e,detail:null});
let r=t.findings.flatMap(({offset:i})=>i??[]);return a(M,{children:[a(ki,{number:e,detail:t}),a(bi,{kind:e,code:t.code,route:n,suspects:r},e),a(As,{detail:t}),t.
occupancy.length>0&&a($,{title:"Theoretical occupancy",children:a("div",{class:"curves",children:t.occupancy.map(i=>a(fi,{curve:i}))})}),a($,{title:"All metrics",
children:[a("p",{class:"soft code",children:v.kinds[e].signature}),t.tables.map(({title:i,rows:o})=>a("details",{children:[a("summary",{children:i}),a(D,{heads:[
"Metric","#Value","Unit"],rows:o})]}))]})]})}function Si({route:e}){let n=e.page==="kernel"?e.number??0:0,t=v.kinds.length;return t===0?a("section",{children:a(
"p",{children:"This report has no launches."})}):a(M,{children:[a(Mi,{chosen:n,route:e}),n<t?a(Ls,{number:n,route:e}):a(fe,{thing:"kernel",number:n,total:t})]})}function Es(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function Os(){return this.eachAfter(Es)}function Ps(e,n){let t=-1;
for(let r of this)e.call(n,r,++t,this);return this}function Is(e,n){for(var t=this,r=[t],i,o,s=-1;t=r.pop();)if(e.call(n,t,++s,this),i=t.children)for(o=i.length-
1;o>=0;--o)r.push(i[o]);return this}function Ds(e,n){for(var t=this,r=[t],i=[],o,s,u,c=-1;t=r.pop();)if(i.push(t),o=t.children)for(s=0,u=o.length;s<u;++s)r.push(
o[s]);for(;t=i.pop();)e.call(n,t,++c,this);return this}function Fs(e,n){let t=-1;for(let r of this)if(e.call(n,r,++t,this))return r}function qs(e){return this.eachAfter(
function(n){for(var t=+e(n.data)||0,r=n.children,i=r&&r.length;--i>=0;)t+=r[i].value;n.value=t})}function Hs(e){return this.eachBefore(function(n){n.children&&n.
children.sort(e)})}function zs(e){for(var n=this,t=Ks(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var i=r.length;e!==t;)r.splice(i,0,e),e=e.parent;return r}function Ks(e,n){
if(e===n)return e;var t=e.ancestors(),r=n.ancestors(),i=null;for(e=t.pop(),n=r.pop();e===n;)i=e,e=t.pop(),n=r.pop();return i}function Ws(){for(var e=this,n=[e];e=
e.parent;)n.push(e);return n}function Bs(){return Array.from(this)}function Us(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function js(){
var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*Vs(){var e=this,n,t=[e],r,i,o;do for(n=t.reverse(),t=[];e=n.pop();)
if(yield e,r=e.children)for(i=0,o=r.length;i<o;++i)t.push(r[i]);while(t.length)}function qn(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&(n=Ys)):n===void 0&&
(n=Xs);for(var t=new Ge(e),r,i=[t],o,s,u,c;r=i.pop();)if((s=n(r.data))&&(c=(s=Array.from(s)).length))for(r.children=s,u=c-1;u>=0;--u)i.push(o=s[u]=new Ge(s[u])),
o.parent=r,o.depth=r.depth+1;return t.eachBefore(Zs)}function Gs(){return qn(this).eachBefore(Qs)}function Xs(e){return e.children}function Ys(e){return Array.isArray(
e)?e[1]:null}function Qs(e){e.data.value!==void 0&&(e.value=e.data.value),e.data=e.data.data}function Zs(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}
function Ge(e){this.data=e,this.depth=this.height=0,this.parent=null}Ge.prototype=qn.prototype={constructor:Ge,count:Os,each:Ps,eachAfter:Ds,eachBefore:Is,find:Fs,
sum:qs,sort:Hs,path:zs,ancestors:Ws,descendants:Bs,leaves:Us,links:js,copy:Gs,[Symbol.iterator]:Vs};function Js(e){e.x0=Math.round(e.x0),e.y0=Math.round(e.y0),e.x1=Math.round(e.x1),e.y1=Math.round(e.y1)}function vt(e,n,t,r,i){for(var o=e.children,s,u=-1,c=o.length,
l=e.value&&(r-n)/e.value;++u<c;)s=o[u],s.y0=t,s.y1=i,s.x0=n,s.x1=n+=s.value*l}function Ri(){var e=1,n=1,t=0,r=!1;function i(s){var u=s.height+1;return s.x0=s.y0=
t,s.x1=e,s.y1=n/u,s.eachBefore(o(n,u)),r&&s.eachBefore(Js),s}function o(s,u){return function(c){c.children&&vt(c,c.x0,s*(c.depth+1)/u,c.x1,s*(c.depth+2)/u);var l=c.
x0,f=c.y0,h=c.x1-t,m=c.y1-t;h<l&&(l=h=(l+h)/2),m<f&&(f=m=(f+m)/2),c.x0=l,c.y0=f,c.x1=h,c.y1=m}}return i.round=function(s){return arguments.length?(r=!!s,i):r},i.
size=function(s){return arguments.length?(e=+s[0],n=+s[1],i):[e,n]},i.padding=function(s){return arguments.length?(t=+s,i):t},i}function ea(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}ea.prototype=Object.
create(Ge.prototype);function Ni(e,n,t,r,i){for(var o=e.children,s,u=-1,c=o.length,l=e.value&&(i-t)/e.value;++u<c;)s=o[u],s.x0=n,s.x1=r,s.y0=t,s.y1=t+=s.value*l}var Ti=(1+Math.sqrt(
5))/2;function Ci(e,n,t,r,i,o){for(var s=[],u=n.children,c,l,f=0,h=0,m=u.length,d,g,_=n.value,y,x,p,b,w,T,S;f<m;){d=i-t,g=o-r;do y=u[h++].value;while(!y&&h<m);for(x=
p=y,T=Math.max(g/d,d/g)/(_*e),S=y*y*T,w=Math.max(p/S,S/x);h<m;++h){if(y+=l=u[h].value,l<x&&(x=l),l>p&&(p=l),S=y*y*T,b=Math.max(p/S,S/x),b>w){y-=l;break}w=b}s.push(
c={value:y,dice:d<g,children:u.slice(f,h)}),c.dice?vt(c,t,r,i,_?r+=g*y/_:o):Ni(c,t,r,_?t+=d*y/_:i,o),_-=y,f=h}return s}var al=(function e(n){function t(r,i,o,s,u){
Ci(n,r,i,o,s,u)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ti);var ul=(function e(n){function t(r,i,o,s,u){if((c=r._squarify)&&c.ratio===n)for(var c,l,f,h,m=-1,d,g=c.length,_=r.value;++m<g;){for(l=c[m],f=l.children,h=l.value=
0,d=f.length;h<d;++h)l.value+=f[h].value;l.dice?vt(l,i,o,s,_?o+=(u-o)*l.value/_:u):Ni(l,i,o,_?i+=(s-i)*l.value/_:s,u),_-=l.value}else r._squarify=c=Ci(n,r,i,o,s,
u),c.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ti);var $i=24,na=.003,Mt=/^(.*?:\d+) (.*)$/;function Ai(e,n){let t=o=>o.line===n?[o]:o.children?.flatMap(t)??[],r=o=>{let s=new Map;for(let u of o.flatMap(c=>c.children??
[])){let c=`${u.line} ${u.kind}`;s.set(c,[...s.get(c)??[],u])}return{...o[0],ns:o.reduce((u,c)=>u+c.ns,0),children:[...s.values()].map(r)}},i=t(e);return{ns:0,children:i.
length>0?[r(i)]:[]}}function Li(e){let n=new Map,t=({line:r,ns:i,children:o=[]},s)=>{let u=s;if(r!==void 0&&r>=0){let c=v.lines[r].place.replace(Mt,"$2"),l=`${c}\
 ${v.lines[r].path}`,f=n.get(l)??{name:c,ns:0,lines:new Map};n.set(l,f),s.includes(l)||(f.ns+=i),f.lines.set(r,(f.lines.get(r)??0)+i),u=[...s,l]}for(let c of o)
t(c,u)};return t(e,[]),[...n.values()].map(({name:r,ns:i,lines:o})=>({name:r,ns:i,line:[...o].reduce((s,u)=>u[1]>s[1]?u:s)[0]})).sort((r,i)=>i.ns-r.ns)}function Ei(e,n){
let t=qn(e).sum(n).sort((i,o)=>(o.value??0)-(i.value??0)),r=[];return Ri()(t).eachBefore(i=>i.depth>0&&i.x1-i.x0>=na&&r.push(i)),r}function Oi({x0:e,x1:n,depth:t}){
return{left:`${100*e}%`,width:`${100*(n-e)}%`,top:`${(t-1)*$i}px`}}function Pi(e){return{height:`${Math.max(0,...e.map(n=>n.depth))*$i}px`}}function Ii({stacks:e}){
let n={name:"",bytes:0,children:[]};for(let{path:r,bytes:i}of e){let o=n;for(let s of r)o.children.at(-1)?.name!==s&&o.children.push({name:s,bytes:0,children:[]}),
o=o.children[o.children.length-1];o.bytes+=i}let t=Ei(n,r=>r.bytes);return a("div",{class:"flame",style:Pi(t),children:t.map(r=>{let i=`${r.data.name.replace(Mt,
"$2 $1")}: ${G(r.value??0,"B")}`;return a("span",{title:i,style:Oi(r),children:i})})})}function Hn({root:e}){let n=j(()=>Ei(e,t=>t.kind===void 0?0:t.ns),[e]);return a(
"div",{class:"flame",style:Pi(n),children:n.map(({data:{line:t=-1,kind:r,ns:i},x0:o,x1:s,depth:u})=>{let l=`${r===void 0?v.lines[t].place.replace(Mt,"$2 $1"):v.
kinds[r].name}: ${F(i)} (${K(s-o)})`,f=Oi({x0:o,x1:s,depth:u});return r===void 0?a("a",{href:C.line(t),title:l,style:f,children:l}):a("a",{href:C.kernel(r),title:l,
class:"kind",style:{...f,background:De(r)},children:l})})})}var ue=6,ta=16,xe=22,Xe=44;function Di(e,n,t=0){let[r,i]=[t,e];for(;r<i;){let o=r+i>>1;n(o)?i=o:r=o+1}return r}var kt=class{constructor(n){this.timeline=n;this.
rowsOfLane=n.lanes.map(()=>[]);for(let t=0;t<this.count;++t){let r=this.rowsOfLane[this.lane(t)],i=r.find(o=>this.end(o[o.length-1])<=this.start(t))??r[ta-1];i?
i.push(t):r.push([t]),this.whole[1]=Math.max(this.whole[1],this.end(t))}}timeline;whole=[0,1];rowsOfLane;get count(){return this.timeline.items.length/ue}lane(n){
return this.timeline.items[ue*n]}start(n){return this.timeline.items[ue*n+1]}length(n){return this.timeline.items[ue*n+2]}end(n){return this.start(n)+this.length(
n)}type(n){return this.timeline.items[ue*n+3]}process(n){return this.timeline.lanes[this.lane(n)].process}lines(n){return this.timeline.sites[this.timeline.items[ue*
n+5]]}frames(n){return this.timeline.frames[this.timeline.items[ue*n+5]]??[]}kind(n){return this.type(n)===0||this.type(n)===3?this.timeline.items[ue*n+4]:-1}name(n){
let t=this.kind(n);return t>=0?v.kinds[t].name:this.timeline.names[this.timeline.items[ue*n+4]]}where(n){return[...Array(this.count).keys()].filter(n)}firstFrom(n,t,r=0){
return Di(n.length,i=>this.end(n[i])>=t,r)}nearest(n,t){let r=Math.min(this.firstFrom(n,t),n.length-1);return r>0&&t-this.end(n[r-1])<this.start(n[r])-t?n[r-1]:
n[r]}layOut(n){let t={height:0,labels:[],rows:[],tracks:[]},r=i=>(t.height+=i)-i;for(let i of n){v.processes.length>1&&t.labels.push({top:r(xe+6)+6,text:v.processes[i],
process:i}),this.timeline.lanes.forEach((o,s)=>{if(o.process===i){t.labels.push({top:t.height,text:o.name});for(let u of this.rowsOfLane[s])t.rows.push({top:r(xe),
items:u})}});for(let{name:o,points:s}of this.timeline.tracks.filter(u=>u.process===i)){t.labels.push({top:t.height,text:o,isTrack:!0});let u=s.filter((c,l)=>l%2===
0);t.tracks.push({top:r(Xe),name:o,times:u,values:s.filter((c,l)=>l%2===1)})}}return t}},ra;function zn(e){return ra??=new kt(e)}function Kn({times:e,values:n},[
t,r]){let[i,o]=[0,0];for(let s=Math.max(0,Di(e.length,u=>e[u]>t)-1);s+1<e.length&&e[s]<r;++s){let u=n[s],c=Math.min(e[s+1],r)-Math.max(e[s],t);u===null||c<=0||(i+=
u*c,o+=c)}return 2*o>=r-t?i/o:null}function Fi(e,[n,t]){let{times:r,values:i}=e,o=[[n,r[0]??t]];return i.forEach((s,u)=>{if(s!==null&&u+1<r.length)return;let c=o[o.
length-1],l=[r[u],r[u+1]??t];c[1]===l[0]?c[1]=l[1]:o.push(l)}),o.map(([s,u])=>[Math.max(s,n),Math.min(u,t)]).filter(([s,u])=>s<u)}function Ye([e,n],t){let i=Math.max(n-e,1e4)*(t-1)/2;return[e-i,n+i]}function qi(e,n){return n.reduce((t,r)=>t===null||e.length(r)>e.length(t)?r:t,null)}function Rt(e,n,t){
let r=v.step?.idle.at(t);return e.type(n)===7&&e.name(n)===r?.cause&&(e.lines(n).at(0)??-1)===r.line}function ia(e,n){let t=e.timeline.longestGaps.at(n);if(!t)return;
let r=e.where(s=>e.type(s)===7&&e.process(s)===t.process&&e.start(s)===t.start),i=qi(e,r),o=i===null?[t.start,t.start+t.ns]:[e.start(i),e.end(i)];return{matches:null,
chosen:i,view:Ye(o,3),process:v.processes.length>1?t.process:-1}}function Hi(e,n){let t=oa(e,n),[r,i,o]=["from","to","item"].map(s=>Number(n.settings[s]));return r<
i&&(t.view=[r,i]),Number.isInteger(o)&&o<e.count&&(t.chosen=o<0?null:o),t}function oa(e,{part:n,value:t}){let r=Number(t),i={matches:null,chosen:null,view:e.whole,
process:-1};if(n==="rank")return{...i,process:r<v.processes.length?r:-1};if(n==="gap")return ia(e,r)??i;let s={kernel:m=>e.kind(m)===r,line:m=>e.lines(m).includes(
r),idle:m=>Rt(e,m,r)}[n];if(!s)return i;let u=e.where(s),c=u.filter(m=>e.type(m)===0),l=c.length>0?u.filter(m=>e.type(m)!==3):u,f=qi(e,c.length>0?c:u),h=n==="id\
le"&&f!==null?Ye([e.start(f),e.end(f)],3):e.whole;return{...i,matches:u,stops:l,chosen:f,view:h}}function Nt({change:e}){let{line:n,kind:t,placeInKernel:r}=e,i=r?C.sourceLine(t,r):C.kernel(t);return a("div",{class:"finding",children:[a("div",{class:"gain OP\
T",children:[Math.round(100*e.share),"%",a("small",{children:"of the step"})]}),a("div",{children:[a("div",{class:"tools",children:[a(ke,{rule:e.rule}),t>=0?a("\
a",{href:i,children:e.place}):a(X,{line:n}),a("b",{children:e.saving}),n>=0&&t>=0&&a("span",{children:["called from ",a(X,{line:n})]}),n>=0&&v.timeline&&a("a",{
href:C.timeline("line",n),children:"On the timeline"})]}),a("p",{children:e.message})]})]})}function sa({step:e}){let[n,,...t]=e.overview;return a($,{title:"The\
 step",children:[a("p",{class:"verdict",children:n}),a("div",{class:"parts","aria-hidden":"true",children:e.parts.map(([,r],i)=>a("i",{class:`part-${i}`,style:{
flex:`${r} 0 0`}}))}),a("div",{class:"tools",children:e.parts.map(([r,i],o)=>i>0&&a("span",{children:[a("i",{class:`key part-${o}`})," ",r," ",a("b",{children:F(
i)})," (",K(i/e.ns),")"]}))}),a(W,{texts:[t.join(" ")]}),a(W,{texts:e.notes,tone:"WRN"})]})}function aa({row:e}){let n=v.timeline&&zn(v.timeline);return n&&n.where(
r=>Rt(n,r,e)).length>0?a("a",{href:C.timeline("idle",e),children:"The longest"}):a("span",{class:"soft",children:"Too short to draw"})}function ua({step:e}){let t=e.
idle.slice(0,8).map(({cause:r,line:i,ns:o,gaps:s,isRare:u},c)=>[a(M,{children:[F(o),a(oe,{share:o/e.ns})]}),r,a(X,{line:i}),s,u?a("span",{class:"soft",children:"\
Not in the traced step"}):a(aa,{row:c})]);return a($,{title:"Why the GPU idles",children:a(D,{heads:["#Time","Cause","Line","#Gaps","Timeline"],rows:t})})}function la({
root:e}){let t=Li(e).slice(0,12).map(({name:r,line:i,ns:o})=>[r,F(o),K(o/e.ns),a(X,{line:i})]);return a($,{title:"GPU time by function",children:[a(D,{heads:["F\
unction","#GPU time","#Share","Its costliest line"],rows:t}),a("p",{class:"soft",children:"A function's time includes that of all that it calls."})]})}function zi(){
let{step:e,flame:n,roofline:t}=v;return a(M,{children:[e&&a(sa,{step:e}),e&&a($,{title:"Changes, by what each would save",children:[e.changes.map(r=>a(Nt,{change:r})),
e.changes.length===0&&a("p",{children:"No change would save 1% of the step."}),a(W,{texts:e.outlook})]}),n&&a($,{title:"GPU time by your code",children:a(Hn,{root:n})}),
e&&e.idle.length>0&&a(ua,{step:e}),n&&a(la,{root:n}),t&&a($,{title:"Roofline",children:a(pi,{roofline:t})})]})}function ca({line:e}){return e.text.length===0?a("p",{class:"soft",children:["The text of ",e.path," is not here. Write the page in the run itself, or keep it i\
n the report with --import-source yes."]}):a("table",{class:"code","aria-label":"Source",children:a("tbody",{children:e.text.map(([n,t])=>a("tr",{class:n===e.number?
"chosen":"",children:[a("td",{class:"number",children:n}),a("td",{class:"text",children:t})]}))})})}function Ki(e,n){return(e.children??[]).flatMap(t=>t.line===
n?[e.line??-1]:Ki(t,n))}function fa({number:e}){let t=v.lines[e],{flame:r}=v,i=j(()=>r&&Ai(r,e),[r,e]),o=[...new Set(r?Ki(r,e):[])].filter(f=>f>=0),s=t.kinds.toSorted(
([,f],[,h])=>h-f),u=s.reduce((f,[,h])=>f+h,0),c=s.reduce((f,[,,h])=>f+h,0),l=s.slice(0,200).map(([f,h,m])=>{let{work:d,rules:g,verdict:_}=v.kinds[f];return[a(M,
{children:[a(Se,{kind:f}),a("div",{class:"soft",children:d})]}),V(h),L(m),a(M,{children:[g.length>0&&a(ke,{rule:g[0]})," ",_]})]});return a(M,{children:[a("sect\
ion",{"aria-label":"The line",children:[a("h2",{class:"name",children:t.place}),a("div",{class:"tools",children:[a("span",{class:"soft",children:t.path}),v.timeline&&
a("a",{href:C.timeline("line",e),children:"Its work on the timeline"}),o.map(f=>a("span",{children:["Called from ",a(X,{line:f})]}))]}),a("p",{class:"verdict",children:c>
0?`${L(c)} launches take ${V(u)}, here and in what this line calls.`:"It launches no kernel."}),a(ca,{line:t}),v.step?.changes.filter(f=>f.line===e).map(f=>a(Nt,
{change:f}))]}),c>0&&a($,{title:"Its kernels",children:[a(D,{heads:["Kernel","#Time","#Count","Verdict"],rows:l}),s.length>l.length&&a("p",{class:"soft",children:[
"These are the largest of ",L(s.length)," kinds."]})]}),u>0&&i&&a($,{title:"GPU time below it",children:a(Hn,{root:i})})]})}function Wi({number:e}){let n=v.lines.
length;return e!==null&&e<n?a(fa,{number:e}):a(fe,{thing:"line",number:e,total:n})}function ha({samples:e,momentNs:n}){let[t,r,i,o]=[70,740,15,195],s=J([e[0][0],Math.max(n,e[e.length-1][0],e[0][0]+1)],[t,r]),u=J([0,Math.max(1,...e.map(([,l,f])=>Math.
max(l,f)))],[o,i]).nice(4),c=l=>`M${t} ${o}${e.map(f=>`H${s(f[0])}V${u(f[l])}`).join("")}H${r}`;return a(M,{children:[a("svg",{viewBox:"0 0 780 220",role:"img",
"aria-label":"Memory over the run",children:[u.ticks(4).map(l=>a(M,{children:[a("path",{class:"axis",d:`M${t} ${u(l)}H${r}`}),a("text",{x:t-5,y:u(l)+4,"text-anc\
hor":"end",children:G(l,"B")})]})),s.ticks(6).map(l=>a("text",{x:s(l),y:o+17,"text-anchor":"middle",children:F(l)})),a("path",{class:"line measured",d:c(2)}),a(
"path",{class:"line",d:c(1)}),a("circle",{class:"point",cx:s(n),cy:o,r:5})]}),a("p",{class:"soft",children:"The solid line is the program's live memory, and the\
 dashed one all that is in use on the GPU. The dot is the moment that the tables are of."})]})}function Bi({memory:e}){let[t,...r]=e.overview,i=s=>[a(M,{children:[
G(s,"B"),a(oe,{share:s/e.usedBytes})]}),K(s/e.usedBytes)],o=e.lines.slice(0,30).map(([s,u,c,l])=>[...i(c),L(l),u,s||"an unknown line"]);return a(M,{children:[a(
$,{title:"Memory",children:[a("p",{class:"verdict",children:t}),r.map(s=>a("p",{children:s})),a(D,{heads:["#Size","#Share","Part"],rows:e.parts.map(([s,u])=>[...i(
u),s])}),a(W,{texts:e.notes})]}),e.changes.length>0&&a($,{title:"Changes",children:e.changes.map(({heading:s,message:u})=>a(M,{children:[a("p",{children:a("b",{
children:s})}),a("p",{children:u})]}))}),e.samples.length>0&&a($,{title:"Over the run",children:a(ha,{...e})}),e.stacks.length>0&&a($,{title:"By your code",children:a(
Ii,{stacks:e.stacks})}),o.length>0&&a($,{title:"The largest lines",children:a(D,{heads:["#Size","#Share","#Blocks","Holds","Allocated at"],rows:o})})]})}function ji({kind:e,name:n}){return a("a",{href:C.kernel(e),children:n})}function ma({ranks:e,process:n,route:t}){let r=Re(t,!0),i=s=>s.times[n]-s.median,o=e.kernels.
filter(({times:s})=>s.length>0).sort((s,u)=>Math.abs(i(u))-Math.abs(i(s)));return a("section",{"aria-label":"The rank",ref:r,tabIndex:-1,children:[a("h2",{class:"\
name",children:v.processes[n]}),v.timeline&&a("p",{children:a("a",{href:C.timeline("rank",n),children:"Its lanes on the timeline"})}),a(D,{heads:["Kernel","#Her\
e","#Median","#Difference"],rows:o.map(s=>[ji(s),V(s.times[n]),V(s.median),ze(i(s))])})]})}function Ui({title:e,kernels:n,last:t}){let r=n.map(i=>[ji(i),i.ranks,
...[i.least,i.median,i.most].map(V),K((i.most-i.least)/Math.max(i.median,1)),a(se,{process:i.straggler})]);return r.length>0&&a($,{title:e,children:a(D,{heads:[
"Kernel","#Ranks","#Least","#Median","#Most","#Spread",t],rows:r})})}function Vi({ranks:e,route:n}){let t=v.processes.length,r=Math.max(1,...e.compute),i=n.page===
"rank"?n.number:null;return a(M,{children:[a($,{title:"Ranks",children:[e.stragglers.map(([o,s])=>a("p",{class:"verdict",children:["Straggler: ",a(se,{process:o}),
": ",s,"."]})),e.stragglers.length===0&&a("p",{class:"verdict",children:"No rank stands out."}),a("p",{class:"soft",children:"Each rank's time in kernels other \
than collectives:"}),a("div",{class:"bars columns",children:He.map(o=>a(M,{children:[a(se,{process:o}),a(oe,{share:e.compute[o]/r}),a("span",{class:"number",children:V(
e.compute[o])})]}))})]}),i!==null&&(i<t?a(ma,{ranks:e,process:i,route:n}):a(fe,{thing:"rank",number:i,total:t})),a(Ui,{title:"Compute kernels: each rank's total\
 time",kernels:e.kernels.filter(o=>!o.isCollective),last:"Slowest"}),a(Ui,{title:"Collectives: their time includes waiting, so the straggler has the shortest",kernels:e.
kernels.filter(o=>o.isCollective),last:"Last to arrive"})]})}var da={0:"",3:"",1:"#0e6f7a",2:"#57617a",4:"#7a4fb0",5:"#8a5a00",6:"#6b6b6b",7:"#b3391c"},Tt=class{constructor(n,t,r){this.pen=n;this.width=t;this.scene=r;this.
perPixel=(r.view[1]-r.view[0])/t}pen;width;scene;perPixel;x(n){return Math.max(-1,Math.min(this.width+1,(n-this.scene.view[0])/this.perPixel))}timeAt(n){return this.
scene.view[0]+n*this.perPixel}colour(n){return getComputedStyle(this.pen.canvas).getPropertyValue(n)}row({top:n,items:t}){let{pen:r}=this,{items:i,view:o}=this.
scene,s=r.globalAlpha;for(let u=i.firstFrom(t,o[0]);u<t.length&&i.start(t[u])<=o[1];){let c=t[u],l=this.x(i.start(c)),f=this.x(i.end(c))-l;r.globalAlpha=i.type(
c)===7&&f<1?s*Math.max(.15,f):s,r.fillStyle=da[i.type(c)]||De(i.kind(c)),r.fillRect(l,n+1,Math.max(1,f-.5),xe-3),f>36&&(r.fillStyle=s<1?this.colour("--ink"):"#f\
ff",r.globalAlpha=1,r.fillText(i.name(c).slice(0,(f-6)/6.5),l+4,n+15,f-8)),u=i.firstFrom(t,this.timeAt(Math.floor(l+f)+1),u+1)}r.globalAlpha=s}track(n){let{pen:t}=this,
[r,i]=[n.top+5,n.top+Xe-3];t.fillStyle=this.colour("--rule");for(let u of[r,i])t.fillRect(0,u,this.width,1);t.fillStyle=this.colour("--accent");for(let u=0;u<this.
width;++u){let c=Kn(n,[this.timeAt(u),this.timeAt(u+1)]);c!==null&&t.fillRect(u,i,1,(r-i)*Math.min(c,100)/100)}let[o,s]=[this.colour("--rule"),this.colour("--in\
k")];for(let[u,c]of Fi(n,this.scene.view)){let l=this.x(c)-this.x(u);t.fillStyle=o,t.fillRect(this.x(u),r,l,i-r),t.fillStyle=s,l>50&&t.fillText("no data",this.x(
u)+l/2-20,i-14)}}overlays(){let{pen:n}=this,{items:t,layout:r,chosen:i,measured:o}=this.scene,s=i===null?void 0:r.rows.find(u=>u.items.includes(i));if(i!==null&&
s){let u=this.x(t.start(i));n.strokeStyle=this.colour("--ink"),n.lineWidth=2,n.strokeRect(u-1,s.top,this.x(t.end(i))-u+2,xe-1)}o&&(n.globalAlpha=.2,n.fillStyle=
this.colour("--accent"),n.fillRect(this.x(o[0]),0,this.x(o[1])-this.x(o[0]),r.height))}};function Gi(e,n){let t=e.clientWidth;e.width=t*devicePixelRatio,e.height=
n.layout.height*devicePixelRatio;let r=e.getContext("2d");if(!r||t===0)return;r.scale(devicePixelRatio,devicePixelRatio),r.font="11px system-ui, sans-serif";let i=new Tt(
r,t,n);r.globalAlpha=n.marked?.25:1;for(let o of n.layout.rows)i.row(o);r.globalAlpha=1;for(let o of n.marked??[])i.row(o);for(let o of n.layout.tracks)i.track(
o);i.overlays()}function pa({items:e,layout:{rows:n},view:t,chosen:r},i){let o=r===null?-1:n.findIndex(c=>c.items.includes(r));if(r===null||o<0)return n.length>0?e.nearest(n[0].
items,t[0]):void 0;let s=n[o].items;if(i==="ArrowLeft"||i==="ArrowRight")return s[s.indexOf(r)+(i==="ArrowLeft"?-1:1)];let u=n[o+(i==="ArrowUp"?-1:1)];return u&&
e.nearest(u.items,e.start(r))}function ga(e,n,t){let{items:r,view:i,chosen:o}=n,s=h=>t.setView([i[0]+h*(i[1]-i[0]),i[1]+h*(i[1]-i[0])]),u=()=>t.choose(pa(n,e.key)??
o,!0),c=()=>{o!==null&&r.kind(o)>=0?ce(C.kernel(r.kind(o))):o!==null&&r.lines(o).length>0&&ce(C.line(r.lines(o)[0]))},l={w:()=>t.zoom(.5),"+":()=>t.zoom(.5),"=":()=>t.
zoom(.5),s:()=>t.zoom(2),"-":()=>t.zoom(2),a:()=>s(-.2),d:()=>s(.2),f:t.fitChosen,0:()=>t.setView(r.whole),ArrowLeft:u,ArrowRight:u,ArrowUp:u,ArrowDown:u,Enter:c,
Escape:()=>t.choose(null,!1)},f=e.ctrlKey||e.metaKey||e.altKey?void 0:l[e.key];f&&e.preventDefault(),f?.()}function Xi({scene:e,controls:n}){let{items:t,layout:r,
view:i,marked:o,chosen:s,measured:u}=e,c=Z(null),l=Z(null);z(()=>{let p=c.current;if(!p)return;let b=()=>Gi(p,{items:t,layout:r,view:i,marked:o,chosen:s,measured:u});
return b(),addEventListener("resize",b),addEventListener("themechange",b),()=>{removeEventListener("resize",b),removeEventListener("themechange",b)}},[t,r,i,o,s,
u]),z(()=>{let p=b=>{(b.key.length===1&&!(b.target instanceof HTMLSelectElement)||b.target===c.current)&&ga(b,e,n)};return addEventListener("keydown",p),()=>removeEventListener(
"keydown",p)});let f=()=>(i[1]-i[0])/(c.current?.clientWidth??1),h=p=>{let b=p.currentTarget.getBoundingClientRect();return{x:p.clientX-b.left,y:p.clientY-b.top,
at:i[0]+(p.clientX-b.left)*f()}},m=p=>{let{y:b,at:w}=h(p),T=r.rows.find(({top:N})=>N<=b&&b<N+xe),S=T?t.nearest(T.items,w):-1,E=3*f();return S>=0&&t.start(S)-E<=
w&&w<=t.end(S)+E?S:null},d=p=>{let{y:b,at:w}=h(p),T=m(p),S=r.tracks.find(({top:N})=>N<=b&&b<N+Xe);if(T!==null)return`${t.name(T)}${t.length(T)>0?`: ${F(t.length(
T))}`:""}`;if(!S)return"";let E=Kn(S,[w,w+f()]);return`${S.name} at ${Ke(w,f())}: ${E===null?"no data":`${E.toFixed(0)}% of peak`}`},g=p=>{p.button===0&&(l.current=
{x:h(p).x,view:i,measures:p.shiftKey,hasMoved:!1},c.current?.setPointerCapture(p.pointerId))},_=p=>{let w=l.current;if(!w)return n.setPointed(d(p));let{x:T,at:S}=h(
p);if(w.hasMoved||=Math.abs(T-w.x)>3,!w.hasMoved)return;let E=(T-w.x)*f();w.measures?n.setMeasured([Math.min(S,S-E),Math.max(S,S-E)]):n.setView([w.view[0]-E,w.view[1]-
E])},y=p=>{l.current?.hasMoved===!1&&n.choose(m(p),!1),l.current=null},x=p=>{let b=Math.abs(p.deltaX)>Math.abs(p.deltaY);!p.ctrlKey&&!p.metaKey&&!b||(p.preventDefault(),
b?n.setView([i[0]+p.deltaX*f(),i[1]+p.deltaX*f()]):n.zoom(Math.exp(Math.max(-.5,Math.min(.5,p.deltaY/100))),h(p).at))};return a("div",{class:"lanes",style:{height:`${r.
height}px`},children:[a("div",{class:"labels",children:r.labels.map(({top:p,text:b,process:w,isTrack:T})=>a("div",{class:w!==void 0?"rank":T?"track":"",style:{top:`${p}\
px`},title:b,children:[w===void 0?a("span",{children:b}):a(se,{process:w}),T&&a("small",{children:["100%",a("br",{}),"0"]})]}))}),a("canvas",{ref:c,tabIndex:0,role:"\
application","aria-label":"Timeline","aria-describedby":"timeline-keys",onPointerDown:g,onPointerMove:_,onPointerUp:y,onPointerCancel:()=>l.current=null,onPointerLeave:()=>n.
setPointed(""),onWheel:x})]})}function Yi({steps:e,hasRanks:n}){let{rounds:t,slowest:r,summary:i,process:o}=e,[s,u,c,l]=[70,740,12,90],f=J([t[0][0],t[t.length-1][0]+1],[s,u]),h=J([0,t.reduce(
(_,[,,y])=>Math.max(_,y),1)],[l,c]).nice(3),m=Math.max(1.5,.8*(f(1)-f(0))),d=t.map(([_,,y])=>`M${f(_)} ${l}V${h(y)}h${m}V${l}z`).join(""),g=r.map(([_,y])=>{let[
,x,p]=t.find(([w])=>w===_)??[_,0,0],b=ve(n?C.timeline("rank",o):"#timeline",{from:String(x),to:String(x+p)});return[a("a",{href:b,children:["Step ",_]}),F(p),y]});
return a($,{title:"Steps",children:[a("p",{children:[i,"."]}),a("svg",{class:"low",viewBox:"0 0 780 112",role:"img","aria-label":"The time of each step",children:[
h.ticks(3).map(_=>a(M,{children:[a("path",{class:"axis",d:`M${s} ${h(_)}H${u}`}),a("text",{x:s-5,y:h(_)+4,"text-anchor":"end",children:F(_)})]})),f.ticks(10).filter(
Number.isInteger).map(_=>a("text",{x:f(_)+m/2,y:l+17,"text-anchor":"middle",children:_})),a("path",{class:"columns",d})]}),g.length>0&&a(D,{heads:["Slowest","#T\
ime","The largest difference from the median step"],rows:g})]})}var Ct=32;function Qi(e,[n,t]){let i=Math.min(Math.max(t-n,100),e[1]-e[0]),o=Math.max(e[0],Math.min(n,e[1]-i));return[o,o+i]}function _a({view:e}){let n=J(e,[0,
100]),t=n.ticks(innerWidth<1e3?4:7);return a("div",{class:"ruler","aria-hidden":"true",children:t.filter(r=>n(r)<92).map(r=>a("span",{style:{left:`${n(r)}%`},children:r===
0?"0":Ke(r,t[1]-t[0]||1)}))})}function ya({items:e,item:n}){let[t,r,i]=[e.kind(n),e.length(n),e.lines(n).at(0)],o=e.type(n),s=e.timeline.longestGaps.find(u=>u.start===
e.start(n)&&u.process===e.process(n));return a(M,{children:[o===7&&"Idle: ",o===3&&"The launch of ",a("b",{children:t>=0?a(Se,{kind:t}):e.name(n)}),r>0&&`, ${F(
r)}`,o===7&&s&&s.ns>r&&` of a gap of ${F(s.ns)}`,", at ",Ke(e.start(n),1e3),i!==void 0&&a(M,{children:[" \xB7 ",a(X,{line:i})]}),i===void 0&&o===7&&a(M,{children:[
" \xB7 ",e.frames(n).length>0?`In ${e.frames(n).join(", from ")}`:"The report has no frames for it"]}),v.processes.length>1&&a(M,{children:[" \xB7 ",a(se,{process:e.
process(n)})]})]})}function ba({items:e,processes:n}){let{longestGaps:r}=e.timeline,i=v.processes.length>1,o=[...r.entries()].filter(([,s])=>n.includes(s.process)).
sort(([,s],[,u])=>u.ns-s.ns).slice(0,10).map(([s,u])=>[a("a",{href:C.timeline("gap",s),children:F(u.ns)}),F(u.start),u.cause,a(X,{line:u.line}),u.after,u.before,
...i?[a(se,{process:u.process})]:[]]);return o.length>0&&a($,{title:"The longest gaps",children:[a(D,{heads:["#Idle","#At","Cause","Line","Work before it","Work\
 after it",...i?["Rank"]:[]],rows:o}),a("p",{class:"soft",children:"These lengths leave out what warpscope's own work added. Other gaps are drawn as they were t\
raced."})]})}function Zi({timeline:e,route:n}){let t=zn(e),r=j(()=>Hi(t,n),[t,n]),[i,o]=U(Qi(t.whole,r.view)),[s,u]=U(r.chosen),[c,l]=U(null),[f,h]=U(""),m=R=>o(
Qi(t.whole,R));z(()=>{m(r.view),u(r.chosen),l(null),scrollTo(0,0)},[r]);let d=i[0]===t.whole[0]&&i[1]===t.whole[1],g=n.part!=="",[_,y]=i.map(R=>d&&!g?"":String(
Math.round(R))),x={from:_,to:y,item:s===null&&!g?"":String(s??-1)};Me(n,x);let p=j(()=>r.process<0?He.slice(0,Ct):[r.process],[r.process]),b=j(()=>t.layOut(p),[
t,p]),w=j(()=>{let R=new Set(r.matches);return r.matches&&b.rows.map(({top:P,items:k})=>({top:P,items:k.filter(O=>R.has(O))}))},[b,r]),T=R=>[t.start(R),t.end(R)],
S={setView:m,setMeasured:l,setPointed:h,zoom(R,P){let k=s!==null&&t.start(s)>=i[0]&&t.start(s)<=i[1],O=P??(k?t.start(s):(i[0]+i[1])/2);m([O+(i[0]-O)*R,O+(i[1]-O)*
R])},choose(R,P){if(u(R),l(null),R===null||!P||t.end(R)>i[0]&&t.start(R)<i[1])return;let k=(i[1]-i[0])/2;m([t.start(R)-k,t.start(R)+k])},fitChosen(){let R=c??(s===
null?null:T(s));R&&m(Ye(R,2))}},E=R=>{let P=r.stops??[],k=P.at((P.indexOf(s??-1)+R)%P.length);k!==void 0&&(S.choose(k,!1),m(Ye(T(k),8)))},N=v.processes.length>1,
I=e.steps.find(({process:R})=>R===p[0]);return a(M,{children:[a("section",{"aria-label":"Timeline",class:"timeline",children:[a("h2",{children:"Timeline"}),a(W,
{texts:[...p.length===1?e.facts.filter(([R])=>R===p[0]).map(([,R])=>R):[],...e.notes]}),v.step&&a("p",{class:"soft",children:"This is one traced step. Tracing s\
lows the host, so its gaps are longer than in the step's own figures."}),r.process<0&&v.processes.length>Ct&&a("p",{class:"soft",children:["The first ",Ct," ran\
ks are shown. Choose another from the list."]}),a("div",{class:"pinned",children:[a("div",{class:"tools",children:[a("button",{type:"button",onClick:()=>S.zoom(
.5),children:"Zoom in"}),a("button",{type:"button",onClick:()=>S.zoom(2),children:"Zoom out"}),a("button",{type:"button",onClick:S.fitChosen,disabled:s===null&&
!c,children:"Fit chosen"}),a("button",{type:"button",onClick:()=>m(t.whole),children:"Reset"}),N&&a("select",{"aria-label":"Rank",value:r.process,onChange:R=>ce(
C.timeline("rank",Number(R.currentTarget.value))),children:[a("option",{value:-1,children:"All ranks"}),He.map(R=>a("option",{value:R,children:v.processes[R]}))]}),
r.stops&&a(M,{children:[a("span",{children:[L(r.stops.length)," marked"]}),a("button",{type:"button",onClick:()=>E(-1),children:"Previous"}),a("button",{type:"b\
utton",onClick:()=>E(1),children:"Next"}),a("a",{href:ve("#timeline",x),children:"Clear"})]})]}),a("p",{class:"chosen-item",role:"status",children:[c&&a(M,{children:[
"Measured: ",a("b",{children:F(c[1]-c[0])}),". "]}),s!==null?a(ya,{items:t,item:s}):!c&&a("span",{class:"soft",children:"Click an item to see what it is."})]}),
a("p",{class:"pointed soft",children:f}),a(_a,{view:i})]}),a(Xi,{scene:{items:t,layout:b,view:i,marked:w,chosen:s,measured:c},controls:S}),a("p",{class:"soft",id:"\
timeline-keys",children:"Drag to move, Shift and drag to measure, Ctrl and the wheel to zoom. With the keyboard: W and S zoom, A and D move, F fits and 0 resets\
. Once you have clicked on the lanes, the arrows choose and Enter opens."})]}),I&&a(Yi,{steps:I,hasRanks:N}),a(ba,{items:t,processes:p})]})}function Ji({trials:e}){let[n,...t]=e.answer,r=i=>i.map((o,s)=>s>0&&s<i.length-1?`#${o}`:o);return a(M,{children:[a($,{title:"The result",children:[a("p",{class:"\
verdict",children:n}),t.map(i=>a("p",{children:i})),e.code&&a("pre",{class:"paste",children:e.code})]}),a($,{title:"Trials",children:[e.tables.map(({heads:i,rows:o})=>a(
D,{heads:r(i),rows:o})),a(W,{texts:e.notes})]})]})}function xa(){let{diff:e,memory:n,step:t,trials:r,ranks:i,timeline:o,flame:s,roofline:u}=v;if(e)return[{name:"Diff",pages:["diff"],show:f=>a(sr,{diff:e,route:f})}];
if(n)return[{name:"Memory",pages:["memory"],show:()=>a(Bi,{memory:n})}];let c={name:t?"Step":"Overview",pages:[t?"step":"overview","line"],show:f=>f.page==="lin\
e"?a(Wi,{number:f.number}):a(zi,{})},l=r?[{name:"Trials",pages:["trials"],show:()=>a(Ji,{trials:r})}]:[];return t&&l.push(c),i&&l.push({name:"Ranks",pages:["ran\
ks","rank"],show:f=>a(Vi,{ranks:i,route:f})}),o&&l.push({name:"Timeline",pages:["timeline"],show:f=>a(Zi,{timeline:o,route:f})}),l.push({name:"Kernels",pages:["\
kernels","kernel"],show:f=>a(Si,{route:f})}),!t&&(s||u||v.lines.length>0)&&l.push(c),l}function wa(){document.documentElement.classList.toggle("dark"),dispatchEvent(
new Event("themechange"))}var Wn=xa();function va(){let e=or(),n=Wn.find(({pages:t})=>t.includes(e.page))??Wn[0];return z(()=>{let t=e.page==="kernel"?e.part===
"":e.page==="line"||e.number===null;e.scrolled!==null?scrollTo(0,e.scrolled):t&&scrollTo(0,0)},[e]),a(M,{children:[a("header",{children:[a("h1",{children:["warp",
a("b",{children:"scope"})]}),a("nav",{class:"tools","aria-label":"Views",children:Wn.length>1&&Wn.map(t=>a("a",{href:`#${t.pages[0]}`,"aria-current":t===n?"page":
void 0,children:t.name}))}),a("div",{class:"run",children:[a("code",{children:v.title}),a("span",{class:"soft",children:v.subtitle})]}),a("button",{id:"theme",type:"\
button",onClick:wa,children:"Light / dark"})]}),a("main",{children:[v.notes.length>0&&a("details",{class:"notes",open:v.notes.length<3,children:[a("summary",{class:"\
WRN",children:["Notes on this report: ",v.notes.length]}),a(W,{texts:v.notes,tone:"WRN"})]}),n.show(e)]})]})}document.title=`warpscope: ${v.title}`;document.documentElement.
classList.toggle("dark",matchMedia("(prefers-color-scheme: dark)").matches);history.scrollRestoration="manual";Wt(a(va,{}),document.getElementById("page"));})();
